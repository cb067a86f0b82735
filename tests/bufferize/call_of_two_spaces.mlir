// A call's result may be an operand, but the buffers of two memory spaces have no handle in common.

// RUN: braid-run %s --arg=3 --stats 2>&1 | FileCheck %s
// CHECK-DAG: {{^}}3{{$}}
// CHECK-DAG: allocations: [[N:[0-9]+]]
// CHECK-DAG: frees: [[N]]

!Far = memref<2x?xi64, 1>

func.func @second(%near: memref<2x?xi64>, %far: !Far) -> !Far attributes {no_inline} {
  return %far : !Far
}

func.func @main(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %is_one = arith.cmpi eq, %n, %c1 : index
  %far = scf.if %is_one -> !Far {
    %twice = arith.addi %n, %n : index
    %m = memref.alloc(%twice) : !Far
    scf.yield %m : !Far
  } else {
    %m = memref.alloc(%n) : !Far
    scf.yield %m : !Far
  }
  %near = memref.alloc(%n) : memref<2x?xi64>
  %r = call @second(%near, %far) : (memref<2x?xi64>, !Far) -> !Far
  %size = memref.dim %r, %c1 : !Far
  return %size : index
}
