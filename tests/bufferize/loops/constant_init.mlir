// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// A histogram of pseudo-random draws that starts from a constant tensor of ones. Prints hashes
// of the histogram and of the constant.
// CHECK: 201998
// CHECK: 511171
// CHECK: allocations: [[COUNT:1]]
// CHECK: frees: [[COUNT]]

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i1 = arith.constant 1 : i64
  %i31 = arith.constant 31 : i64
  %i64 = arith.constant 64 : i64
  %i48271 = arith.constant 48271 : i64
  %prime = arith.constant 1000003 : i64

  %prior = arith.constant dense<1> : tensor<64xi64>

  %out:3 = scf.while (%counts = %prior, %x = %i1, %k = %c0)
      : (tensor<64xi64>, i64, index) -> (tensor<64xi64>, i64, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %counts, %x, %k : tensor<64xi64>, i64, index
  } do {
  ^bb0(%counts: tensor<64xi64>, %x: i64, %k: index):
    %product = arith.muli %x, %i48271 : i64
    %draw = arith.remui %product, %prime : i64
    %bin64 = arith.remui %draw, %i64 : i64
    %bin = arith.index_cast %bin64 : i64 to index
    %seen = tensor.extract %counts[%bin] : tensor<64xi64>
    %bumped = arith.addi %seen, %i1 : i64
    %next = tensor.insert %bumped into %counts[%bin] : tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %draw, %k.next : tensor<64xi64>, i64, index
  }

  %hash.out0 = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#0[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out0 : i64

  %hash.prior = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %prior[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.prior : i64
  return
}
