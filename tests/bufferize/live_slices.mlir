// A row that outlives an update of its matrix is copied, and the matrix is not.

// RUN: braid-opt %s --braid-bufferize -o %t
// RUN: not grep 'memref.copy .*4x2' %t
// RUN: braid-run %t --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

!matrix = tensor<4x2xi64>
!row = tensor<2xi64>

func.func private @show(%t: !matrix) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %v = vector.transfer_read %t[%c0, %c0], %pad {in_bounds = [true, true]} : !matrix, vector<4x2xi64>
  vector.print %v : vector<4x2xi64>
  return
}

func.func private @start() -> !matrix attributes {no_inline} {
  %values = arith.constant dense<[[1, 2], [3, 5], [8, 13], [21, 34]]> : vector<4x2xi64>
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : !matrix
  %t = vector.transfer_write %values, %empty[%c0, %c0] : vector<4x2xi64>, !matrix
  return %t : !matrix
}

// CHECK: ( ( 21, 34 ), ( 1, 2 ), ( 3, 5 ), ( 8, 13 ) )
func.func private @swap(%start: !matrix, %n: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%m = %start) -> !matrix {
    %a = tensor.extract_slice %m[%i, 0] [1, 2] [1, 1] : !matrix to !row
    %b = tensor.extract_slice %m[%n, 0] [1, 2] [1, 1] : !matrix to !row
    %t = tensor.insert_slice %b into %m[%i, 0] [1, 2] [1, 1] : !row into !matrix
    %u = tensor.insert_slice %a into %t[%n, 0] [1, 2] [1, 1] : !row into !matrix
    scf.yield %u : !matrix
  }
  return %end : !matrix
}

// CHECK-NEXT: ( ( 0, 0 ), ( 1, 2 ), ( 4, 7 ), ( 12, 20 ) )
func.func private @ring_buffer(%start: !matrix, %n: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0> : !row
  %end:2 = scf.for %i = %c0 to %n step %c1 iter_args(%m = %start, %new = %zero) -> (!matrix, !row) {
    %old = tensor.extract_slice %m[%i, 0] [1, 2] [1, 1] : !matrix to !row
    %t = tensor.insert_slice %new into %m[%i, 0] [1, 2] [1, 1] : !row into !matrix
    %empty = tensor.empty() : !row
    %sum = linalg.add ins(%new, %old : !row, !row) outs(%empty : !row) -> !row
    scf.yield %t, %sum : !matrix, !row
  }
  %last = tensor.insert_slice %end#1 into %end#0[3, 0] [1, 2] [1, 1] : !row into !matrix
  return %last : !matrix
}

// CHECK-NEXT: ( ( 2, 2 ), ( 2, 4 ), ( 42, 68 ), ( 2, 4 ) )
func.func private @chosen_row(%start: !matrix, %n: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%m = %start) -> !matrix {
    %first = tensor.extract_slice %m[0, 0] [1, 2] [1, 1] : !matrix to !row
    %last = tensor.extract_slice %m[3, 0] [1, 2] [1, 1] : !matrix to !row
    %odd = arith.index_cast %i : index to i1
    %chosen = arith.select %odd, %last, %first : !row
    %x = arith.index_cast %i : index to i64
    %t = tensor.insert %x into %m[%c0, %c0] : !matrix
    %empty = tensor.empty() : !row
    %twice = linalg.add ins(%chosen, %chosen : !row, !row) outs(%empty : !row) -> !row
    %next = arith.addi %i, %c1 : index
    %u = tensor.insert_slice %twice into %t[%next, 0] [1, 2] [1, 1] : !row into !matrix
    scf.yield %u : !matrix
  }
  return %end : !matrix
}

// CHECK-NEXT: ( ( 33, 54 ), ( 1, 7 ), ( 2, 20 ), ( 33, 54 ) )
func.func private @carried_row(%start: !matrix, %n: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %top = tensor.extract_slice %start[0, 0] [1, 2] [1, 1] : !matrix to !row
  %end:2 = scf.for %i = %c0 to %n step %c1 iter_args(%m = %start, %above = %top) -> (!matrix, !row) {
    %x = arith.index_cast %i : index to i64
    %t = tensor.insert %x into %m[%i, %c0] : !matrix
    %next = arith.addi %i, %c1 : index
    %row = tensor.extract_slice %t[%next, 0] [1, 2] [1, 1] : !matrix to !row
    %sum = linalg.add ins(%row, %above : !row, !row) outs(%row : !row) -> !row
    %u = tensor.insert_slice %sum into %t[%next, 0] [1, 2] [1, 1] : !row into !matrix
    scf.yield %u, %sum : !matrix, !row
  }
  %last = tensor.insert_slice %end#1 into %end#0[0, 0] [1, 2] [1, 1] : !row into !matrix
  return %last : !matrix
}

// Here the slice is what is written, and the matrix stays as it was.
// CHECK-NEXT: ( ( 1, 2 ), ( 3, 5 ), ( 8, 13 ), ( 2, 4 ) )
func.func private @written_row(%m: !matrix) -> !matrix {
  %row = tensor.extract_slice %m[0, 0] [1, 2] [1, 1] : !matrix to !row
  %sized = tensor.cast %row : !row to tensor<?xi64>
  %twice = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%sized : tensor<?xi64>) {
  ^bb0(%x: i64):
    %y = arith.addi %x, %x : i64
    linalg.yield %y : i64
  } -> tensor<?xi64>
  %fixed = tensor.cast %twice : tensor<?xi64> to !row
  %t = tensor.insert_slice %fixed into %m[3, 0] [1, 2] [1, 1] : !row into !matrix
  return %t : !matrix
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %a0 = call @start() : () -> !matrix
  %a1 = call @swap(%a0, %c3) : (!matrix, index) -> !matrix
  call @show(%a1) : (!matrix) -> ()
  %b0 = call @start() : () -> !matrix
  %b1 = call @ring_buffer(%b0, %c3) : (!matrix, index) -> !matrix
  call @show(%b1) : (!matrix) -> ()
  %d0 = call @start() : () -> !matrix
  %d1 = call @chosen_row(%d0, %c3) : (!matrix, index) -> !matrix
  call @show(%d1) : (!matrix) -> ()
  %e0 = call @start() : () -> !matrix
  %e1 = call @carried_row(%e0, %c3) : (!matrix, index) -> !matrix
  call @show(%e1) : (!matrix) -> ()
  %f0 = call @start() : () -> !matrix
  %f1 = call @written_row(%f0) : (!matrix) -> !matrix
  call @show(%f1) : (!matrix) -> ()
  return
}

// CHECK:      allocations: [[COUNT:[1-9]|1[0-2]]]
// CHECK-NEXT: frees: [[COUNT]]
