// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// The before region takes (vector, counter) and passes on (counter, block sums, vector); the
// after region feeds the sums back into the vector. The regions differ in arity, order and
// types. Prints the count and hashes of the sums and the vector.
// CHECK: 25
// CHECK: 392235
// CHECK: 279095
// CHECK: allocations: [[COUNT:[1-2]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i97 = arith.constant 97 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %start.empty = tensor.empty() : tensor<64xi64>
  %start = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%start.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i97 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i97 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:3 = scf.while (%v = %start, %k = %c0) : (tensor<64xi64>, index) -> (index, tensor<8xi64>, tensor<64xi64>) {
    %blocks = tensor.expand_shape %v [[0, 1]] output_shape [8, 8] : tensor<64xi64> into tensor<8x8xi64>
    %fresh = tensor.empty() : tensor<8xi64>
    %zeros = linalg.fill ins(%i0 : i64) outs(%fresh : tensor<8xi64>) -> tensor<8xi64>
    %sums = linalg.reduce { arith.addi } ins(%blocks : tensor<8x8xi64>) outs(%zeros : tensor<8xi64>) dimensions = [1]
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %k, %sums, %v : index, tensor<8xi64>, tensor<64xi64>
  } do {
  ^bb0(%k: index, %sums: tensor<8xi64>, %v: tensor<64xi64>):
    %next = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
        outs(%v : tensor<64xi64>) {
    ^bb0(%x: i64):
      %at = linalg.index 0 : index
      %block = arith.remui %at, %c8 : index
      %part = tensor.extract %sums[%block] : tensor<8xi64>
      %sum = arith.addi %x, %part : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<64xi64>, index
  }

  %count = arith.index_cast %out#0 : index to i64
  vector.print %count : i64

  %hash.out1 = scf.for %p = %c0 to %c8 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#1[%p] : tensor<8xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out1 : i64

  %hash.out2 = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#2[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out2 : i64
  return
}
