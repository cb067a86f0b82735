// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// A work list loses its head every iteration and the head is mixed into the rest; a view of
// one buffer is enough. Prints the final length and hash.
// CHECK: 8
// CHECK: 793122
// CHECK: allocations: [[COUNT:1]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %i0 = arith.constant 0 : i64
  %i3 = arith.constant 3 : i64
  %i7 = arith.constant 7 : i64
  %i31 = arith.constant 31 : i64
  %i109 = arith.constant 109 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %capacity = arith.addi %trips, %c8 : index
  %start.empty = tensor.empty(%capacity) : tensor<?xi64>
  %start = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%start.empty : tensor<?xi64>) {
  ^bb0(%unused: i64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i109 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i109 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<?xi64>

  %out:2 = scf.while (%v = %start, %k = %c0)
      : (tensor<?xi64>, index) -> (tensor<?xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %v, %k : tensor<?xi64>, index
  } do {
  ^bb0(%v: tensor<?xi64>, %k: index):
    %len = tensor.dim %v, %c0 : tensor<?xi64>
    %len.next = arith.subi %len, %c1 : index
    %head = tensor.extract %v[%c0] : tensor<?xi64>
    %rest = tensor.extract_slice %v[1] [%len.next] [1] : tensor<?xi64> to tensor<?xi64>
    %next = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
        outs(%rest : tensor<?xi64>) {
    ^bb0(%x: i64):
      %x3 = arith.muli %x, %i3 : i64
      %sum = arith.addi %x3, %head : i64
      %y = arith.remui %sum, %prime : i64
      linalg.yield %y : i64
    } -> tensor<?xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<?xi64>, index
  }

  %size = tensor.dim %out#0, %c0 : tensor<?xi64>
  %length = arith.index_cast %size : index to i64
  vector.print %length : i64

  %hash.out0.dim0 = tensor.dim %out#0, %c0 : tensor<?xi64>
  %hash.out0 = scf.for %p = %c0 to %hash.out0.dim0 step %c1 iter_args(%h = %i0) -> i64 {
    %item = tensor.extract %out#0[%p] : tensor<?xi64>
    %shifted = arith.muli %h, %i31 : i64
    %mixed = arith.addi %shifted, %item : i64
    %folded = arith.remui %mixed, %prime : i64
    scf.yield %folded : i64
  }
  vector.print %hash.out0 : i64
  return
}
