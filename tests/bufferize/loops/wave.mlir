// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// Leapfrog wave equation on a ring, modulo a prime: the next level needs the two before it, so
// three buffers rotate. Prints hashes of the last two levels.
// CHECK: 967854
// CHECK: 896149
// CHECK: allocations: [[COUNT:[1-2]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i7 = arith.constant 7 : i64
  %i19 = arith.constant 19 : i64
  %i23 = arith.constant 23 : i64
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
    %line = arith.addi %slope, %i19 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i19 : i64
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
    %line = arith.addi %slope, %i23 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i23 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:3 = scf.while (%old = %first, %now = %second, %k = %c0)
      : (tensor<64xi64>, tensor<64xi64>, index) -> (tensor<64xi64>, tensor<64xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %old, %now, %k : tensor<64xi64>, tensor<64xi64>, index
  } do {
  ^bb0(%old: tensor<64xi64>, %now: tensor<64xi64>, %k: index):
    %fresh = tensor.empty() : tensor<64xi64>
    %next = linalg.generic {indexing_maps = [#vec, #vec], iterator_types = ["parallel"]}
        ins(%old : tensor<64xi64>) outs(%fresh : tensor<64xi64>) {
    ^bb0(%past: i64, %unused: i64):
      %at = linalg.index 0 : index
      %dec = arith.addi %at, %c63 : index
      %inc = arith.addi %at, %c1 : index
      %left = arith.remui %dec, %c64 : index
      %right = arith.remui %inc, %c64 : index
      %west = tensor.extract %now[%left] : tensor<64xi64>
      %east = tensor.extract %now[%right] : tensor<64xi64>
      %s0 = arith.addi %west, %east : i64
      %s1 = arith.subi %s0, %past : i64
      %s2 = arith.addi %s1, %prime : i64
      %y = arith.remui %s2, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %now, %next, %k.next : tensor<64xi64>, tensor<64xi64>, index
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
  return
}
