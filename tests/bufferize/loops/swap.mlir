// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// Two tables trade places every iteration and are never written; one entry of the front table
// is added to a total. Prints the total and hashes of both tables.
// CHECK: 9731
// CHECK: 64667
// CHECK: 608256
// CHECK: allocations: [[COUNT:[1-2]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i7 = arith.constant 7 : i64
  %i29 = arith.constant 29 : i64
  %i31 = arith.constant 31 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %first.empty = tensor.empty() : tensor<64xi64>
  %first = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%first.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i29 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i29 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %second.empty = tensor.empty() : tensor<64xi64>
  %second = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%second.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i31 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i31 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:4 = scf.while (%a = %first, %b = %second, %total = %i0, %k = %c0)
      : (tensor<64xi64>, tensor<64xi64>, i64, index) -> (tensor<64xi64>, tensor<64xi64>, i64, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %a, %b, %total, %k : tensor<64xi64>, tensor<64xi64>, i64, index
  } do {
  ^bb0(%a: tensor<64xi64>, %b: tensor<64xi64>, %total: i64, %k: index):
    %slot = arith.remui %k, %c64 : index
    %entry = tensor.extract %a[%slot] : tensor<64xi64>
    %total.next = arith.addi %total, %entry : i64
    %k.next = arith.addi %k, %c1 : index
    scf.yield %b, %a, %total.next, %k.next : tensor<64xi64>, tensor<64xi64>, i64, index
  }

  vector.print %out#2 : i64

  %hash.out0 = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#0[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out0 : i64

  %hash.out1 = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#1[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out1 : i64
  return
}
