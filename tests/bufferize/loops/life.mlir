// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// The game of life on a 16x16 torus, in an scf.for. Prints the population and a hash of the
// board.
// CHECK: 31
// CHECK: 819689
// CHECK: allocations: [[COUNT:[1-3]]]
// CHECK: frees: [[COUNT]]

#mat = affine_map<(d0, d1) -> (d0, d1)>
#all2 = affine_map<(d0, d1) -> ()>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %c16 = arith.constant 16 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i137 = arith.constant 137 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %start.empty = tensor.empty() : tensor<16x16xi64>
  %start = linalg.generic {indexing_maps = [#mat], iterator_types = ["parallel", "parallel"]}
      outs(%start.empty : tensor<16x16xi64>) {
  ^bb0(%unused: i64):
    %row = linalg.index 0 : index
    %col = linalg.index 1 : index
    %base = arith.muli %row, %c16 : index
    %at = arith.addi %base, %col : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i137 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i137 : i64
    %value = arith.remui %lifted, %i1009 : i64
    %third = arith.remui %value, %i3 : i64
    %alive = arith.cmpi eq, %third, %i0 : i64
    %cell = arith.extui %alive : i1 to i64
    linalg.yield %cell : i64
  } -> tensor<16x16xi64>

  %out = scf.for %k = %c0 to %trips step %c1 iter_args(%board = %start)
      -> (tensor<16x16xi64>) {
    %fresh = tensor.empty() : tensor<16x16xi64>
    %next = linalg.generic {indexing_maps = [#mat, #mat], iterator_types = ["parallel", "parallel"]}
        ins(%board : tensor<16x16xi64>) outs(%fresh : tensor<16x16xi64>) {
    ^bb0(%cell: i64, %unused: i64):
      %row = linalg.index 0 : index
      %col = linalg.index 1 : index
      %up.raw = arith.addi %row, %c15 : index
      %up = arith.remui %up.raw, %c16 : index
      %down.raw = arith.addi %row, %c1 : index
      %down = arith.remui %down.raw, %c16 : index
      %left.raw = arith.addi %col, %c15 : index
      %left = arith.remui %left.raw, %c16 : index
      %right.raw = arith.addi %col, %c1 : index
      %right = arith.remui %right.raw, %c16 : index
      %n0 = tensor.extract %board[%up, %left] : tensor<16x16xi64>
      %n1 = tensor.extract %board[%up, %col] : tensor<16x16xi64>
      %n2 = tensor.extract %board[%up, %right] : tensor<16x16xi64>
      %n3 = tensor.extract %board[%row, %left] : tensor<16x16xi64>
      %n4 = tensor.extract %board[%row, %right] : tensor<16x16xi64>
      %n5 = tensor.extract %board[%down, %left] : tensor<16x16xi64>
      %n6 = tensor.extract %board[%down, %col] : tensor<16x16xi64>
      %n7 = tensor.extract %board[%down, %right] : tensor<16x16xi64>
      %s1 = arith.addi %n0, %n1 : i64
      %s2 = arith.addi %s1, %n2 : i64
      %s3 = arith.addi %s2, %n3 : i64
      %s4 = arith.addi %s3, %n4 : i64
      %s5 = arith.addi %s4, %n5 : i64
      %s6 = arith.addi %s5, %n6 : i64
      %s7 = arith.addi %s6, %n7 : i64
      %merged = arith.ori %s7, %cell : i64
      %alive = arith.cmpi eq, %merged, %i3 : i64
      %y = arith.extui %alive : i1 to i64
      linalg.yield %y : i64
    } -> tensor<16x16xi64>
    scf.yield %next : tensor<16x16xi64>
  }

  %population.start = tensor.from_elements %i0 : tensor<i64>
  %population.box = linalg.generic {indexing_maps = [#mat, #all2], iterator_types = ["reduction", "reduction"]}
      ins(%out : tensor<16x16xi64>) outs(%population.start : tensor<i64>) {
  ^bb0(%cell: i64, %total: i64):
    %sum = arith.addi %cell, %total : i64
    linalg.yield %sum : i64
  } -> tensor<i64>
  %population = tensor.extract %population.box[] : tensor<i64>
  vector.print %population : i64

  %hash.out = scf.for %p = %c0 to %c16 step %c1 iter_args(%h0 = %i0) -> i64 {
    %h1 = scf.for %q = %c0 to %c16 step %c1 iter_args(%h = %h0) -> i64 {
      %item = tensor.extract %out[%p, %q] : tensor<16x16xi64>
      %shifted = arith.muli %h, %i31 : i64
      %mixed = arith.addi %shifted, %item : i64
      %folded = arith.remui %mixed, %prime : i64
      scf.yield %folded : i64
    }
    scf.yield %h1 : i64
  }
  vector.print %hash.out : i64
  return
}
