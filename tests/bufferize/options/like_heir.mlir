// The shape of HEIR's pipeline: encodings, identity layouts, upstream's deallocation,
// and affine loops.

// RUN: braid-opt %s --convert-elementwise-to-linalg \
// RUN:   --braid-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map frees=false' \
// RUN:   --expand-realloc --ownership-based-buffer-deallocation --canonicalize \
// RUN:   --buffer-deallocation-simplification --bufferization-lower-deallocations --cse --canonicalize \
// RUN:   --convert-bufferization-to-memref --convert-linalg-to-affine-loops \
// RUN:   | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s
// RUN: braid-run %s --stats 2>&1 | FileCheck %s

// CHECK-DAG: {{^}}40{{$}}
// CHECK-DAG: allocations: [[N:[0-9]+]]
// CHECK-DAG: frees: [[N]]{{$}}

!P = tensor<4xi32, "ring">

func.func private @rotate(%p: !P) -> !P {
  %low = tensor.extract_slice %p[0] [1] [1] : !P to tensor<1xi32, "ring">
  %high = tensor.extract_slice %p[1] [3] [1] : !P to tensor<3xi32, "ring">
  %empty = tensor.empty() : !P
  %some = tensor.insert_slice %high into %empty[0] [3] [1] : tensor<3xi32, "ring"> into !P
  %all = tensor.insert_slice %low into %some[3] [1] [1] : tensor<1xi32, "ring"> into !P
  return %all : !P
}

// [1, 2, 3, 4], [3, 5, 7, 5], [8, 12, 12, 8], [20, 24, 20, 16]
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %start = arith.constant dense<[1, 2, 3, 4]> : !P
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %start) -> !P {
    %rotated = func.call @rotate(%p) : (!P) -> !P
    %sum = arith.addi %p, %rotated : !P
    scf.yield %sum : !P
  }
  %a = tensor.extract %last[%c0] : !P
  %b = tensor.extract %last[%c2] : !P
  %r = arith.addi %a, %b : i32
  return %r : i32
}
