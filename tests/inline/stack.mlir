// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s < %t
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

// Each callee takes 4 KiB of stack 100,000 times, which no stack can hold.

func.func private @read(%m: memref<?xi64>, %i: index) -> i64 attributes {no_inline, passthrough = ["noinline"]} {
  %x = memref.load %m[%i] : memref<?xi64>
  return %x : i64
}

func.func private @fixed(%x: i64) -> i64 {
  %c = arith.constant 511 : index
  %0 = memref.alloca() : memref<512xi64>
  %m = memref.cast %0 : memref<512xi64> to memref<?xi64>
  memref.store %x, %m[%c] : memref<?xi64>
  %y = call @read(%m, %c) : (memref<?xi64>, index) -> i64
  return %y : i64
}

func.func private @dynamic(%x: i64, %size: index) -> i64 {
  %c = arith.constant 511 : index
  %m = memref.alloca(%size) : memref<?xi64>
  memref.store %x, %m[%c] : memref<?xi64>
  %y = call @read(%m, %c) : (memref<?xi64>, index) -> i64
  return %y : i64
}

llvm.func @in_llvm(%x: i64) -> i64 attributes {sym_visibility = "private"} {
  %size = llvm.mlir.constant(512 : i64) : i64
  %p = llvm.alloca %size x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %x, %p : i64, !llvm.ptr
  %y = llvm.load volatile %p : !llvm.ptr -> i64
  llvm.return %y : i64
}

func.func private @increment_copy(%p: !llvm.ptr {llvm.byval = !llvm.array<512 x i64>, llvm.align = 64}) -> i64 {
  %one = arith.constant 1 : i64
  %x = llvm.load volatile %p : !llvm.ptr -> i64
  %y = arith.addi %x, %one : i64
  llvm.store volatile %y, %p : i64, !llvm.ptr
  return %y : i64
}

// CHECK-LABEL: func @in_loop
// CHECK-DAG:     memref.alloca() : memref<512xi64>
// CHECK-DAG:     llvm.alloca %{{[0-9]+}} x i64
// CHECK-DAG:     %[[COPY:.*]] = llvm.alloca %{{[0-9]+}} x !llvm.array<512 x i64> {alignment = 64
// CHECK:         scf.for
// CHECK-NOT:       .alloca
// CHECK:           %[[SAVED:.*]] = llvm.intr.stacksave
// CHECK-NEXT:      memref.alloca(%
// CHECK:           llvm.intr.stackrestore %[[SAVED]]
// CHECK-NOT:       .alloca
// CHECK:           "llvm.intr.memcpy"(%[[COPY]],
func.func @in_loop(%trips: i64, %size: index, %p: !llvm.ptr) -> i64 attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = scf.for %i = %zero to %trips step %one iter_args(%a = %zero) -> i64 : i64 {
    %0 = func.call @fixed(%a) : (i64) -> i64
    %1 = func.call @dynamic(%0, %size) : (i64, index) -> i64
    %2 = llvm.call @in_llvm(%1) : (i64) -> i64
    %3 = func.call @increment_copy(%p) : (!llvm.ptr) -> i64
    %4 = arith.addi %2, %3 : i64
    scf.yield %4 : i64
  }
  return %total : i64
}

// Iterations that may run at once cannot share a slot.
// CHECK-LABEL: func @in_parallel_loop
// CHECK-NOT:     .alloca
// CHECK:         scf.parallel
// CHECK-NEXT:      llvm.intr.stacksave
// CHECK-NEXT:      memref.alloca
// CHECK:           llvm.intr.stackrestore
func.func @in_parallel_loop(%trips: index, %x: i64) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%trips) step (%c1) {
    func.call @fixed(%x) : (i64) -> i64
  }
  return
}

// OUT: 300000
// OUT-NEXT: 2
func.func @main() {
  %trips = arith.constant 100000 : i64
  %size = arith.constant 512 : index
  %two = arith.constant 2 : i64
  %p = llvm.alloca %two x !llvm.array<512 x i64> : (i64) -> !llvm.ptr
  llvm.store %two, %p : i64, !llvm.ptr
  %total = call @in_loop(%trips, %size, %p) : (i64, index, !llvm.ptr) -> i64
  vector.print %total : i64
  %count = arith.index_cast %trips : i64 to index
  call @in_parallel_loop(%count, %two) : (index, i64) -> ()
  %original = llvm.load %p : !llvm.ptr -> i64
  vector.print %original : i64
  return
}
