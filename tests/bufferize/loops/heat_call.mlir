// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// Heat flow where one step is a private function that returns a new plate. Prints the step
// count and a hash of the plate.
// CHECK: 25
// CHECK: 451936
// CHECK: allocations: [[COUNT:[1-2]]]
// CHECK: frees: [[COUNT]]

#mat = affine_map<(d0, d1) -> (d0, d1)>

func.func private @advance(%plate: tensor<16x16xi64>, %k64: i64) -> tensor<16x16xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c15 = arith.constant 15 : index
  %i4 = arith.constant 4 : i64
  %i8 = arith.constant 8 : i64
  %i16 = arith.constant 16 : i64
  %fresh = tensor.empty() : tensor<16x16xi64>
  %phase = arith.remui %k64, %i16 : i64
  %next = linalg.generic {indexing_maps = [#mat, #mat], iterator_types = ["parallel", "parallel"]}
      ins(%plate : tensor<16x16xi64>) outs(%fresh : tensor<16x16xi64>) {
  ^bb0(%here: i64, %unused: i64):
    %row = linalg.index 0 : index
    %col = linalg.index 1 : index
    %row.dec = arith.subi %row, %c1 : index
    %row.inc = arith.addi %row, %c1 : index
    %col.dec = arith.subi %col, %c1 : index
    %col.inc = arith.addi %col, %c1 : index
    %up = arith.maxsi %row.dec, %c0 : index
    %down = arith.minsi %row.inc, %c15 : index
    %left = arith.maxsi %col.dec, %c0 : index
    %right = arith.minsi %col.inc, %c15 : index
    %north = tensor.extract %plate[%up, %col] : tensor<16x16xi64>
    %south = tensor.extract %plate[%down, %col] : tensor<16x16xi64>
    %west = tensor.extract %plate[%row, %left] : tensor<16x16xi64>
    %east = tensor.extract %plate[%row, %right] : tensor<16x16xi64>
    %s0 = arith.muli %here, %i4 : i64
    %s1 = arith.addi %s0, %north : i64
    %s2 = arith.addi %s1, %south : i64
    %s3 = arith.addi %s2, %west : i64
    %s4 = arith.addi %s3, %east : i64
    %s5 = arith.addi %s4, %phase : i64
    %mean = arith.divui %s5, %i8 : i64
    linalg.yield %mean : i64
  } -> tensor<16x16xi64>
  return %next : tensor<16x16xi64>
}

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %i0 = arith.constant 0 : i64
  %i7 = arith.constant 7 : i64
  %i11 = arith.constant 11 : i64
  %i31 = arith.constant 31 : i64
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
    %line = arith.addi %slope, %i11 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i11 : i64
    %value = arith.remui %lifted, %i1009 : i64
    linalg.yield %value : i64
  } -> tensor<16x16xi64>

  %out:2 = scf.while (%plate = %start, %k = %c0)
      : (tensor<16x16xi64>, index) -> (tensor<16x16xi64>, index) {
    %more = arith.cmpi ult, %k, %trips : index
    scf.condition(%more) %plate, %k : tensor<16x16xi64>, index
  } do {
  ^bb0(%plate: tensor<16x16xi64>, %k: index):
    %k64 = arith.index_cast %k : index to i64
    %next = func.call @advance(%plate, %k64) : (tensor<16x16xi64>, i64) -> tensor<16x16xi64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %next, %k.next : tensor<16x16xi64>, index
  }

  %count = arith.index_cast %out#1 : index to i64
  vector.print %count : i64
  %hash.out0 = scf.for %p = %c0 to %c16 step %c1 iter_args(%h0 = %i0) -> i64 {
    %h1 = scf.for %q = %c0 to %c16 step %c1 iter_args(%h = %h0) -> i64 {
      %item = tensor.extract %out#0[%p, %q] : tensor<16x16xi64>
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
