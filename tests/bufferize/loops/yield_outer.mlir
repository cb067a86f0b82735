// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// An accumulator uses warm-up weights once and then weights defined outside the loop, which
// are yielded and only read. Prints hashes of the accumulator, the last weights and the outer
// weights.
// CHECK: 693217
// CHECK: 792690
// CHECK: 792690
// CHECK: allocations: [[COUNT:[1-3]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>
#reversed = affine_map<(d0) -> (63 - d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i61 = arith.constant 61 : i64
  %i67 = arith.constant 67 : i64
  %i71 = arith.constant 71 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %start.empty = tensor.empty() : tensor<64xi64>
  %start = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%start.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i61 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i61 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %warmup.empty = tensor.empty() : tensor<64xi64>
  %warmup = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%warmup.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i67 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i67 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %outer.empty = tensor.empty() : tensor<64xi64>
  %outer = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%outer.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i71 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i71 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:3 = scf.while (%acc = %start, %weights = %warmup, %k = %c0)
      : (tensor<64xi64>, tensor<64xi64>, index) -> (tensor<64xi64>, tensor<64xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %acc, %weights, %k : tensor<64xi64>, tensor<64xi64>, index
  } do {
  ^bb0(%acc: tensor<64xi64>, %weights: tensor<64xi64>, %k: index):
    %next = linalg.generic {indexing_maps = [#vec, #reversed, #vec], iterator_types = ["parallel"]}
        ins(%acc, %weights : tensor<64xi64>, tensor<64xi64>) outs(%acc : tensor<64xi64>) {
    ^bb0(%x: i64, %z: i64, %unused: i64):
      %x3 = arith.muli %x, %i3 : i64
      %sum = arith.addi %x3, %z : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %outer, %k.next : tensor<64xi64>, tensor<64xi64>, index
  }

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

  %hash.outer = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %outer[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.outer : i64
  return
}
