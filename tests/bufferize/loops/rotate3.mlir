// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// A round-robin queue of three vectors: the front one is updated in place and goes to the
// back. Prints a hash of each.
// CHECK: 476882
// CHECK: 409210
// CHECK: 327865
// CHECK: allocations: [[COUNT:[1-3]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i37 = arith.constant 37 : i64
  %i41 = arith.constant 41 : i64
  %i43 = arith.constant 43 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %first.empty = tensor.empty() : tensor<64xi64>
  %first = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%first.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i37 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i37 : i64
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
    %line = arith.addi %slope, %i41 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i41 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %third.empty = tensor.empty() : tensor<64xi64>
  %third = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%third.empty : tensor<64xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i43 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i43 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<64xi64>

  %out:4 = scf.while (%a = %first, %b = %second, %c = %third, %k = %c0)
      : (tensor<64xi64>, tensor<64xi64>, tensor<64xi64>, index) -> (tensor<64xi64>, tensor<64xi64>, tensor<64xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %a, %b, %c, %k : tensor<64xi64>, tensor<64xi64>, tensor<64xi64>, index
  } do {
  ^bb0(%a: tensor<64xi64>, %b: tensor<64xi64>, %c: tensor<64xi64>, %k: index):
    %k64 = arith.index_cast %k : index to i64
    %served = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
        outs(%a : tensor<64xi64>) {
    ^bb0(%x: i64):
      %x3 = arith.muli %x, %i3 : i64
      %sum = arith.addi %x3, %k64 : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<64xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %b, %c, %served, %k.next : tensor<64xi64>, tensor<64xi64>, tensor<64xi64>, index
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
