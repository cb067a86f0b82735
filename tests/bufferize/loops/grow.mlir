// RUN: braid-opt %s --braid-bufferize | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// A sequence gains one term per iteration (the last term plus the middle one), so its buffer
// has to grow. Prints its length and hash.
// CHECK: 27
// CHECK: 389648
// Capacity grows by half, so 25 steps need far fewer than 25 allocations.
// CHECK: allocations: [[COUNT:1[0-9]]]
// CHECK: frees: [[COUNT]]

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i64
  %i1 = arith.constant 1 : i64
  %i31 = arith.constant 31 : i64
  %prime = arith.constant 1000003 : i64

  %pair = tensor.from_elements %i1, %i1 : tensor<2xi64>
  %start = tensor.cast %pair : tensor<2xi64> to tensor<?xi64>

  %out:2 = scf.while (%v = %start, %k = %c0)
      : (tensor<?xi64>, index) -> (tensor<?xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %v, %k : tensor<?xi64>, index
  } do {
  ^bb0(%v: tensor<?xi64>, %k: index):
    %len = tensor.dim %v, %c0 : tensor<?xi64>
    %end = arith.subi %len, %c1 : index
    %mid = arith.divui %len, %c2 : index
    %last = tensor.extract %v[%end] : tensor<?xi64>
    %middle = tensor.extract %v[%mid] : tensor<?xi64>
    %sum = arith.addi %last, %middle : i64
    %term = arith.remui %sum, %prime : i64
    %len.next = arith.addi %len, %c1 : index
    %fresh = tensor.empty(%len.next) : tensor<?xi64>
    %moved = tensor.insert_slice %v into %fresh[0] [%len] [1] : tensor<?xi64> into tensor<?xi64>
    %next = tensor.insert %term into %moved[%len] : tensor<?xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<?xi64>, index
  }

  %size = tensor.dim %out#0, %c0 : tensor<?xi64>
  %length = arith.index_cast %size : index to i64
  vector.print %length : i64

  %hash.out0.dim0 = tensor.dim %out#0, %c0 : tensor<?xi64>
  %hash.out0 = scf.for %p = %c0 to %hash.out0.dim0 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#0[%p] : tensor<?xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out0 : i64
  return
}
