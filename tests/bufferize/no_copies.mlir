// Loops that look as if they had to copy. `strict-loops` fails if one does.

// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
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

func.func private @tail(%t: tensor<4xi64>) -> tensor<2xi64> attributes {no_inline} {
  %s = tensor.extract_slice %t[2] [2] [1] : tensor<4xi64> to tensor<2xi64>
  return %s : tensor<2xi64>
}

// The view must not see the update that follows the call.
// CHECK:      ( 0, 1, 2, 12 )
// CHECK-NEXT: 21
func.func private @view_from_a_callee() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %r:2 = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t, %sum = %i0) -> (tensor<4xi64>, i64) {
    %view = func.call @tail(%a) : (tensor<4xi64>) -> tensor<2xi64>
    %x = tensor.extract %view[%c1] : tensor<2xi64>
    %twice = arith.addi %x, %x : i64
    %next = tensor.insert %twice into %a[%c3] : tensor<4xi64>
    %more = arith.addi %sum, %x : i64
    scf.yield %next, %more : tensor<4xi64>, i64
  }
  %view = call @tail(%r#0) : (tensor<4xi64>) -> tensor<2xi64>
  %cleared = tensor.insert %i0 into %r#0[%c3] : tensor<4xi64>
  %x = tensor.extract %view[%c1] : tensor<2xi64>
  %y = tensor.extract %cleared[%c3] : tensor<4xi64>
  %back = tensor.insert %x into %cleared[%c3] : tensor<4xi64>
  func.call @show(%back) : (tensor<4xi64>) -> ()
  %partial = arith.addi %r#1, %x : i64
  %total = arith.addi %partial, %y : i64
  vector.print %total : i64
  return
}

// CHECK-NEXT: 1
// CHECK-NEXT: 2
// CHECK-NEXT: ( 0, 4, 8, 12 )
func.func private @read_through_a_memref() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %m = bufferization.to_buffer %a read_only : tensor<4xi64> to memref<4xi64>
    %x = memref.load %m[%c1] : memref<4xi64>
    vector.print %x : i64
    %next = linalg.add ins(%a, %a : tensor<4xi64>, tensor<4xi64>) outs(%a : tensor<4xi64>) -> tensor<4xi64>
    scf.yield %next : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 0, 1, 8, 12 )
func.func private @slice_updated_in_a_branch() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c3 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %s = tensor.extract_slice %a[2] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %go = arith.cmpi ne, %k, %c1 : index
    %next = scf.if %go -> tensor<4xi64> {
      %u = linalg.add ins(%s, %s : tensor<2xi64>, tensor<2xi64>) outs(%s : tensor<2xi64>) -> tensor<2xi64>
      %w = tensor.insert_slice %u into %a[2] [2] [1] : tensor<2xi64> into tensor<4xi64>
      scf.yield %w : tensor<4xi64>
    } else {
      scf.yield %a : tensor<4xi64>
    }
    scf.yield %next : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 0, 4, 8, 3 )
func.func private @reshaped_slice() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %s = tensor.extract_slice %a[1] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %row = tensor.expand_shape %s [[0, 1]] output_shape [1, 2] : tensor<2xi64> into tensor<1x2xi64>
    %u = linalg.add ins(%row, %row : tensor<1x2xi64>, tensor<1x2xi64>) outs(%row : tensor<1x2xi64>) -> tensor<1x2xi64>
    %flat = tensor.collapse_shape %u [[0, 1]] : tensor<1x2xi64> into tensor<2xi64>
    %w = tensor.insert_slice %flat into %a[1] [2] [1] : tensor<2xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 0, 4, 8, 3 )
func.func private @slice_into_an_empty_tensor() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %s = tensor.extract_slice %a[1] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %empty = tensor.empty() : tensor<2xi64>
    %u = linalg.add ins(%s, %s : tensor<2xi64>, tensor<2xi64>) outs(%empty : tensor<2xi64>) -> tensor<2xi64>
    %w = tensor.insert_slice %u into %a[1] [2] [1] : tensor<2xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 2, 1, 6, 3 )
func.func private @even_from_odd() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %even = tensor.extract_slice %a[0] [2] [2] : tensor<4xi64> to tensor<2xi64>
    %odd = tensor.extract_slice %a[1] [2] [2] : tensor<4xi64> to tensor<2xi64>
    %u = linalg.add ins(%odd, %odd : tensor<2xi64>, tensor<2xi64>) outs(%even : tensor<2xi64>) -> tensor<2xi64>
    %w = tensor.insert_slice %u into %a[0] [2] [2] : tensor<2xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// The place is computed after the tile that goes there.
// CHECK-NEXT: ( 0, 1, 2, 4 )
func.func private @each_from_the_one_before() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c1 to %c3 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %previous = tensor.extract_slice %a[%k] [1] [1] : tensor<4xi64> to tensor<1xi64>
    %empty = tensor.empty() : tensor<1xi64>
    %u = linalg.add ins(%previous, %previous : tensor<1xi64>, tensor<1xi64>) outs(%empty : tensor<1xi64>) -> tensor<1xi64>
    %place = affine.apply affine_map<(k) -> (k + 1)>(%k)
    %w = tensor.insert_slice %u into %a[%place] [1] [1] : tensor<1xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 7, 7, 7, 7 )
// CHECK-NEXT: ( 2, 2, 2, 2 )
func.func private @splat_accumulator() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %two = tensor.extract %t[%c2] : tensor<4xi64>
  %twos = tensor.splat %two : tensor<4xi64>
  %matrix = arith.constant dense<[[0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]]> : tensor<4x4xi64>
  %r = scf.for %k = %c0 to %c3 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %next = linalg.matvec ins(%matrix, %a : tensor<4x4xi64>, tensor<4xi64>) outs(%twos : tensor<4xi64>) -> tensor<4xi64>
    scf.yield %next : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  func.call @show(%twos) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 0, 1, 4, 6 )
func.func private @tile_from_a_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %from = func.call @iota() : () -> tensor<4xi64>
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4xi64> {
    %empty = tensor.empty() : tensor<2xi64>
    %tile = scf.for %i = %c0 to %c2 step %c1 iter_args(%b = %empty) -> tensor<2xi64> {
      %at = arith.addi %i, %c2 : index
      %x = tensor.extract %from[%at] : tensor<4xi64>
      %twice = arith.addi %x, %x : i64
      %c = tensor.insert %twice into %b[%i] : tensor<2xi64>
      scf.yield %c : tensor<2xi64>
    }
    %w = tensor.insert_slice %tile into %a[2] [2] [1] : tensor<2xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK-NEXT: ( 0, 2, 4, 6 )
func.func private @parallel_tiles() {
  %t = func.call @iota() : () -> tensor<4xi64>
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%a = %t) -> tensor<4xi64> {
    %old = tensor.extract_slice %a[%i] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %empty = tensor.empty() : tensor<2xi64>
    %tile = linalg.add ins(%old, %old : tensor<2xi64>, tensor<2xi64>) outs(%empty : tensor<2xi64>) -> tensor<2xi64>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %a[%i] [2] [1] : tensor<2xi64> into tensor<4xi64>
    }
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// As tiling and fusion leave it: two ops have the slice as their destination.
// CHECK-NEXT: ( 7, 8, 9, 10 )
func.func private @fused_tiles() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %empty = tensor.empty() : tensor<4xi64>
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%a = %empty) -> tensor<4xi64> {
    %in = tensor.extract_slice %t[%i] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %out = tensor.extract_slice %a[%i] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %sevens = linalg.fill ins(%seven : i64) outs(%out : tensor<2xi64>) -> tensor<2xi64>
    %tile = linalg.add ins(%in, %sevens : tensor<2xi64>, tensor<2xi64>) outs(%out : tensor<2xi64>) -> tensor<2xi64>
    %w = tensor.insert_slice %tile into %a[%i] [2] [1] : tensor<2xi64> into tensor<4xi64>
    scf.yield %w : tensor<4xi64>
  }
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK:      allocations: [[COUNT:[1-9]|1[0-7]]]
// CHECK-NEXT: frees: [[COUNT]]
func.func @main() {
  call @view_from_a_callee() : () -> ()
  call @read_through_a_memref() : () -> ()
  call @slice_updated_in_a_branch() : () -> ()
  call @reshaped_slice() : () -> ()
  call @slice_into_an_empty_tensor() : () -> ()
  call @even_from_odd() : () -> ()
  call @each_from_the_one_before() : () -> ()
  call @splat_accumulator() : () -> ()
  call @tile_from_a_loop() : () -> ()
  call @parallel_tiles() : () -> ()
  call @fused_tiles() : () -> ()
  return
}
