// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// An scf.for whose body runs three out-of-place smoothing sweeps in an scf.while and then one
// in-place update. Prints a hash of the vector.
// CHECK: 206033
// CHECK: allocations: [[COUNT:[1-2]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i103 = arith.constant 103 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %start.empty = tensor.empty() : tensor<64xi64>
  %start = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%start.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i103 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i103 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out = scf.for %k = %c0 to %trips step %c1 iter_args(%v = %start)
      -> (tensor<64xi64>) {
    %k64 = arith.index_cast %k : index to i64
    %inner:2 = scf.while (%w = %v, %j = %c0)
        : (tensor<64xi64>, index) -> (tensor<64xi64>, index) {
      %more = arith.cmpi ult, %j, %c3 : index
      scf.condition(%more) %w, %j : tensor<64xi64>, index
    } do {
    ^bb0(%w: tensor<64xi64>, %j: index):
      %j64 = arith.index_cast %j : index to i64
      %smooth.empty = tensor.empty() : tensor<64xi64>
      %smooth = linalg.generic {indexing_maps = [#vec, #vec], iterator_types = ["parallel"]}
          ins(%w : tensor<64xi64>) outs(%smooth.empty : tensor<64xi64>) {
      ^bb0(%x: i64, %unused: i64):
        %at = linalg.index 0 : index
        %after = arith.addi %at, %c1 : index
        %wrapped = arith.remui %after, %c64 : index
        %right = tensor.extract %w[%wrapped] : tensor<64xi64>
        %twice = arith.addi %right, %right : i64
        %pair = arith.addi %x, %twice : i64
        %sum = arith.addi %pair, %j64 : i64
        %y = arith.remui %sum, %prime : i64
        linalg.yield %y : i64
      } -> tensor<64xi64>
      %j.next = arith.addi %j, %c1 : index
      scf.yield %smooth, %j.next : tensor<64xi64>, index
    }
    %next = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
        outs(%inner#0 : tensor<64xi64>) {
    ^bb0(%x: i64):
      %x3 = arith.muli %x, %i3 : i64
      %sum = arith.addi %x3, %k64 : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    scf.yield %next : tensor<64xi64>
  }

  %hash.out = scf.for %p = %c0 to %c64 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out[%p] : tensor<64xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out : i64
  return
}
