// A free of what may or may not lie in the arena tests the address.

// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=true --arg=9 2>&1 | FileCheck %s -DN=1
// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=false --arg=9 2>&1 | FileCheck %s -DN=2

// CHECK-DAG: {{^}}5{{$}}
// CHECK-DAG: allocations: [[N]]{{$}}
// CHECK-DAG: frees: [[N]]{{$}}

!M = memref<?xi32>

func.func @main(%c: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %m = scf.if %c -> !M {
    %small = memref.alloc() : memref<4xi32>
    %cast = memref.cast %small : memref<4xi32> to !M
    scf.yield %cast : !M
  } else {
    %any = memref.alloc(%n) : !M
    scf.yield %any : !M
  }
  memref.store %five, %m[%c0] : !M
  %r = memref.load %m[%c0] : !M
  memref.dealloc %m : !M
  return %r : i32
}
