// A write to a part of a tensor keeps the rest, and what else still needs that part.

// RUN: braid-opt %s --braid-bufferize | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

func.func private @show(%t: tensor<4xi64>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %v = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : tensor<4xi64>, vector<4xi64>
  vector.print %v : vector<4xi64>
  return
}

func.func private @iota() -> tensor<4xi64> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i64
    tensor.yield %x : i64
  } : tensor<4xi64>
  return %t : tensor<4xi64>
}

// CHECK:      ( 9, 9, 2, 3 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @mask_operand() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %nines = arith.constant dense<9> : vector<4xi64>
  %mask = vector.create_mask %c2 : vector<4xi1>
  %r = vector.transfer_write %nines, %t[%c0], %mask {in_bounds = [true]} : vector<4xi64>, tensor<4xi64>
  func.call @show(%r) : (tensor<4xi64>) -> ()
  func.call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 9, 2, 4, 6 )
// CHECK-NEXT: ( 0, 2, 4, 6 )
func.func private @mask_region() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %iota = func.call @iota() : () -> tensor<4xi64>
  %t = linalg.add ins(%iota, %iota : tensor<4xi64>, tensor<4xi64>) outs(%iota : tensor<4xi64>) -> tensor<4xi64>
  %nines = arith.constant dense<9> : vector<4xi64>
  %mask = vector.create_mask %c1 : vector<4xi1>
  %r = vector.mask %mask {
    vector.transfer_write %nines, %t[%c0] {in_bounds = [true]} : vector<4xi64>, tensor<4xi64>
  } : vector<4xi1> -> tensor<4xi64>
  func.call @show(%r) : (tensor<4xi64>) -> ()
  func.call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 8, 8, 2, 3 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @first_row() {
  %c0 = arith.constant 0 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xi64> into tensor<2x2xi64>
  %row = arith.constant dense<8> : vector<2xi64>
  %written = vector.transfer_write %row, %square[%c0, %c0] {in_bounds = [true]} : vector<2xi64>, tensor<2x2xi64>
  %r = tensor.collapse_shape %written [[0, 1]] : tensor<2x2xi64> into tensor<4xi64>
  func.call @show(%r) : (tensor<4xi64>) -> ()
  func.call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 7, 7, 7, 7 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @exchange_tiles() {
  %i7 = arith.constant 7 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %sevens = tensor.splat %i7 : tensor<4xi64>
  %r:2 = scf.forall (%k) = (0) to (4) step (2) shared_outs(%a = %t, %b = %sevens) -> (tensor<4xi64>, tensor<4xi64>) {
    %x = tensor.extract_slice %a[%k] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %y = tensor.extract_slice %b[%k] [2] [1] : tensor<4xi64> to tensor<2xi64>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %y into %a[%k] [2] [1] : tensor<2xi64> into tensor<4xi64>
      tensor.parallel_insert_slice %x into %b[%k] [2] [1] : tensor<2xi64> into tensor<4xi64>
    }
  }
  func.call @show(%r#0) : (tensor<4xi64>) -> ()
  func.call @show(%r#1) : (tensor<4xi64>) -> ()
  return
}

// A temporary is no place that a caller waits at, so it may be replaced.
// CHECK-NEXT: ( 0, 1, 2, 3 )
// CHECK-NEXT: ( 5, 5, 5, 5 )
func.func private @materialize_in_constant() {
  %t = func.call @iota() : () -> tensor<4xi64>
  %fives = arith.constant dense<5> : tensor<4xi64>
  %r = bufferization.materialize_in_destination %t in %fives : (tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
  func.call @show(%r) : (tensor<4xi64>) -> ()
  func.call @show(%fives) : (tensor<4xi64>) -> ()
  return
}

// CHECK:      allocations: [[COUNT:[1-9]|1[0-2]]]
// CHECK-NEXT: frees: [[COUNT]]
func.func @main() {
  call @mask_operand() : () -> ()
  call @mask_region() : () -> ()
  call @first_row() : () -> ()
  call @exchange_tiles() : () -> ()
  call @materialize_in_constant() : () -> ()
  return
}
