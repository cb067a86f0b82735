// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// A smoothing loop that runs zero times, so its result is its start. The result is then
// updated in place and the start must survive. Prints the count and both hashes.
// CHECK: 0
// CHECK: 862033
// CHECK: 768730
// CHECK: allocations: [[COUNT:[1-3]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 0 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i5 = arith.constant 5 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i113 = arith.constant 113 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %start.empty = tensor.empty() : tensor<64xi64>
  %start = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%start.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i113 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i113 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:2 = scf.while (%v = %start, %k = %c0)
      : (tensor<64xi64>, index) -> (tensor<64xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %v, %k : tensor<64xi64>, index
  } do {
  ^bb0(%v: tensor<64xi64>, %k: index):
    %k64 = arith.index_cast %k : index to i64
    %next.empty = tensor.empty() : tensor<64xi64>
    %next = linalg.generic {indexing_maps = [#vec, #vec], iterator_types = ["parallel"]}
        ins(%v : tensor<64xi64>) outs(%next.empty : tensor<64xi64>) {
    ^bb0(%x: i64, %unused: i64):
      %at = linalg.index 0 : index
      %after = arith.addi %at, %c1 : index
      %wrapped = arith.remui %after, %c64 : index
      %right = tensor.extract %v[%wrapped] : tensor<64xi64>
      %twice = arith.addi %right, %right : i64
      %pair = arith.addi %x, %twice : i64
      %sum = arith.addi %pair, %k64 : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<64xi64>, index
  }

  %final = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%out#0 : tensor<64xi64>) {
  ^bb0(%x: i64):
    %x3 = arith.muli %x, %i3 : i64
    %sum = arith.addi %x3, %i5 : i64
    %y = arith.remui %sum, %prime : i64
    linalg.yield %y : i64
  } -> tensor<64xi64>

  %count = arith.index_cast %out#1 : index to i64
  vector.print %count : i64

  %hash.final = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %final[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.final : i64

  %hash.start = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %start[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.start : i64
  return
}
