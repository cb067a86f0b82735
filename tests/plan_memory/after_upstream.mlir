// The pass also takes the output of upstream's bufferizer, whose loop allocates in each iteration.

// RUN: braid-opt %s --one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops' \
// RUN:   --buffer-deallocation-pipeline --braid-plan-memory | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s
// RUN: braid-run %s --plan-memory --stats 2>&1 | FileCheck %s

// CHECK-DAG: {{^}}3{{$}}
// CHECK-DAG: allocations: 1{{$}}
// CHECK-DAG: frees: 1{{$}}

!T = tensor<2x2xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %start = arith.constant dense<[[1, 2], [3, 4]]> : !T
  %last = scf.for %i = %c0 to %c7 step %c1 iter_args(%t = %start) -> !T {
    %empty = tensor.empty() : !T
    %next = linalg.transpose ins(%t : !T) outs(%empty : !T) permutation = [1, 0]
    scf.yield %next : !T
  }
  %r = tensor.extract %last[%c0, %c1] : !T
  return %r : i32
}
