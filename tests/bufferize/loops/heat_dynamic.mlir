// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// Heat flow on a plate whose side is only known at run time (the length of the Collatz path
// from 9). Prints the side, the step count and a hash of the plate.
// CHECK: 19
// CHECK: 25
// CHECK: 924998
// CHECK: allocations: [[COUNT:[1-3]]]
// CHECK: frees: [[COUNT]]

#mat = affine_map<(d0, d1) -> (d0, d1)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i64
  %i1 = arith.constant 1 : i64
  %i2 = arith.constant 2 : i64
  %i3 = arith.constant 3 : i64
  %i4 = arith.constant 4 : i64
  %i5 = arith.constant 5 : i64
  %i7 = arith.constant 7 : i64
  %i8 = arith.constant 8 : i64
  %i9 = arith.constant 9 : i64
  %i16 = arith.constant 16 : i64
  %i31 = arith.constant 31 : i64
  %i1009 = arith.constant 1009 : i64
  %prime = arith.constant 1000003 : i64

  %path:2 = scf.while (%x = %i9, %len = %c0) : (i64, index) -> (i64, index) {
    %more = arith.cmpi ne, %x, %i1 : i64
    scf.condition(%more) %x, %len : i64, index
  } do {
  ^bb0(%x: i64, %len: index):
    %odd = arith.trunci %x : i64 to i1
    %half = arith.divui %x, %i2 : i64
    %triple = arith.muli %x, %i3 : i64
    %raised = arith.addi %triple, %i1 : i64
    %x.next = arith.select %odd, %raised, %half : i64
    %len.next = arith.addi %len, %c1 : index
    scf.yield %x.next, %len.next : i64, index
  }

  %start.empty = tensor.empty(%path#1, %path#1) : tensor<?x?xi64>
  %start = linalg.generic {indexing_maps = [#mat], iterator_types = ["parallel", "parallel"]}
      outs(%start.empty : tensor<?x?xi64>) {
  ^bb0(%unused: i64):
    %row = linalg.index 0 : index
    %col = linalg.index 1 : index
    %base = arith.muli %row, %path#1 : index
    %at = arith.addi %base, %col : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i5 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i5 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<?x?xi64>

  %out:2 = scf.while (%plate = %start, %k = %c0)
      : (tensor<?x?xi64>, index) -> (tensor<?x?xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %plate, %k : tensor<?x?xi64>, index
  } do {
  ^bb0(%plate: tensor<?x?xi64>, %k: index):
    %k64 = arith.index_cast %k : index to i64
    %rows = tensor.dim %plate, %c0 : tensor<?x?xi64>
    %cols = tensor.dim %plate, %c1 : tensor<?x?xi64>
    %last = arith.subi %rows, %c1 : index
    %fresh = tensor.empty(%rows, %cols) : tensor<?x?xi64>
    %phase = arith.remui %k64, %i16 : i64
    %next = linalg.generic {indexing_maps = [#mat, #mat], iterator_types = ["parallel", "parallel"]}
        ins(%plate : tensor<?x?xi64>) outs(%fresh : tensor<?x?xi64>) {
    ^bb0(%here: i64, %unused: i64):
      %row = linalg.index 0 : index
      %col = linalg.index 1 : index
      %row.dec = arith.subi %row, %c1 : index
      %row.inc = arith.addi %row, %c1 : index
      %col.dec = arith.subi %col, %c1 : index
      %col.inc = arith.addi %col, %c1 : index
      %up = arith.maxsi %row.dec, %c0 : index
      %down = arith.minsi %row.inc, %last : index
      %left = arith.maxsi %col.dec, %c0 : index
      %right = arith.minsi %col.inc, %last : index
      %north = tensor.extract %plate[%up, %col] : tensor<?x?xi64>
      %south = tensor.extract %plate[%down, %col] : tensor<?x?xi64>
      %west = tensor.extract %plate[%row, %left] : tensor<?x?xi64>
      %east = tensor.extract %plate[%row, %right] : tensor<?x?xi64>
      %s0 = arith.muli %here, %i4 : i64
      %s1 = arith.addi %s0, %north : i64
      %s2 = arith.addi %s1, %south : i64
      %s3 = arith.addi %s2, %west : i64
      %s4 = arith.addi %s3, %east : i64
      %s5 = arith.addi %s4, %phase : i64
      %mean = arith.divui %s5, %i8 : i64
      linalg.yield %mean : i64
    } -> tensor<?x?xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<?x?xi64>, index
  }

  %side = arith.index_cast %path#1 : index to i64
  vector.print %side : i64
  %count = arith.index_cast %out#1 : index to i64
  vector.print %count : i64
  %hash.out0.dim0 = tensor.dim %out#0, %c0 : tensor<?x?xi64>
  %hash.out0.dim1 = tensor.dim %out#0, %c1 : tensor<?x?xi64>
  %hash.out0 = scf.for %p = %c0 to %hash.out0.dim0 step %c1 iter_args(%h0 = %i0) -> i64 {
    %h1 = scf.for %q = %c0 to %hash.out0.dim1 step %c1 iter_args(%h = %h0) -> i64 {
      %item = tensor.extract %out#0[%p, %q] : tensor<?x?xi64>
      %shifted = arith.muli %h, %i31 : i64
      %mixed = arith.addi %shifted, %item : i64
      %folded = arith.remui %mixed, %prime : i64
      scf.yield %folded : i64
    }
    scf.yield %h1 : i64
  }
  vector.print %hash.out0 : i64
  return
}
