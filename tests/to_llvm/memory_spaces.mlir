// RUN: braid-opt %s --braid-to-llvm | FileCheck %s --check-prefix=IR
// RUN: braid-run %s --no-pipeline --arg='dense<[1, 2, 3]>' | FileCheck %s --match-full-lines
// RUN: braid-run %s --no-pipeline --arg='dense<[1, 2, 3]>' --stats 2>&1 | FileCheck %s --check-prefix=STATS

// STATS: allocations: 4
// STATS-NEXT: frees: 4

memref.global @result : memref<6xi32, 3> = dense<0>

!odd = memref<3xi32, strided<[2], offset: 1>, 1>

// IR: llvm.func @main(%{{.*}}: !llvm.ptr<2>,
func.func @main(%given: memref<3xi32, 2>) -> memref<6xi32, 3> {
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %small = memref.alloc() : memref<3xi32, 1>
  memref.copy %given, %small : memref<3xi32, 2> to memref<3xi32, 1>
  %large = memref.realloc %small : memref<3xi32, 1> to memref<6xi32, 1>
  %c4 = arith.constant 4 : index
  memref.store %nine, %large[%c4] : memref<6xi32, 1>

  %stack = memref.alloca() : memref<3xi32, 5>
  braid.cshift %given by %c1 dim 0 into %stack : (memref<3xi32, 2>, index, memref<3xi32, 5>) -> ()
  %odd = memref.subview %large[1] [3] [2] : memref<6xi32, 1> to !odd
  memref.copy %stack, %odd : memref<3xi32, 5> to !odd

  %clone = bufferization.clone %large : memref<6xi32, 1> to memref<6xi32, 1>
  %true = arith.constant true
  bufferization.dealloc (%large : memref<6xi32, 1>) if (%true)
  %result = memref.get_global @result : memref<6xi32, 3>
  %from = memref.cast %clone : memref<6xi32, 1> to memref<*xi32, 1>
  %to = memref.cast %result : memref<6xi32, 3> to memref<*xi32, 3>
  memref.copy %from, %to : memref<*xi32, 1> to memref<*xi32, 3>
  memref.dealloc %from : memref<*xi32, 1>

  %mask = memref.alloca() : memref<3xi1, 1>
  linalg.fill ins(%true : i1) outs(%mask : memref<3xi1, 1>)
  %packed = braid.pack %stack mask %mask : (memref<3xi32, 5>, memref<3xi1, 1>) -> memref<?xi32>
  // CHECK: 2 3 1
  braid.write (%stack : memref<3xi32, 5>)
  // CHECK-NEXT: 2 3 1
  braid.write (%packed : memref<?xi32>)
  memref.dealloc %packed : memref<?xi32>
  // CHECK-NEXT: dense<[1, 2, 3, 3, 9, 1]> : tensor<6xi32>
  return %result : memref<6xi32, 3>
}
