// Stock --canonicalize takes the carried tensor to keep the size of its init.

// RUN: braid-run %s --arg=3 --stats 2>&1 | FileCheck %s --match-full-lines
// CHECK: dense<[7, 7, 7, 7, 7, 7, 7, 7]> : tensor<8xi32>

func.func @main(%n: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seed = arith.index_cast %n : index to i32
  %four = arith.constant 4 : i32
  %seven = arith.addi %seed, %four : i32
  %one = tensor.from_elements %seven : tensor<1xi32>
  %start = tensor.cast %one : tensor<1xi32> to tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> tensor<?xi32> {
    %twice = tensor.concat dim(0) %t, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    scf.yield %twice : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// CHECK:      allocations: [[COUNT:[1-5]]]
// CHECK-NEXT: frees: [[COUNT]]
