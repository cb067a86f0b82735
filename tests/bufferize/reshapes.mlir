// Reshaped tensors and slices, and ops that need more of a layout than a slice has.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!Any2 = tensor<?x?xi32>

func.func private @iota(%rows: index, %columns: index) -> !Any2 {
  %t = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %before = arith.muli %i, %columns : index
    %at = arith.addi %before, %j : index
    %x = arith.index_cast %at : index to i32
    tensor.yield %x : i32
  } : !Any2
  return %t : !Any2
}

// RUN: %{run} --entry=window_flattened_and_updated --at-most=2,1 --arg=3 --arg=2 --arg=99
// CHECK: dense<[99, 5, 7, 8]> : tensor<4xi32>
// CHECK-NEXT{LITERAL}: dense<[[0, 1, 2], [3, 4, 5], [6, 7, 8]]> : tensor<3x3xi32>
func.func @window_flattened_and_updated(%n: index, %size: index, %v: i32) -> (tensor<?xi32>, !Any2) {
  %c0 = arith.constant 0 : index
  %t = call @iota(%n, %n) : (index, index) -> !Any2
  %window = tensor.extract_slice %t[1, 1] [%size, %size] [1, 1] : !Any2 to !Any2
  %flat = tensor.collapse_shape %window [[0, 1]] : !Any2 into tensor<?xi32>
  %u = tensor.insert %v into %flat[%c0] : tensor<?xi32>
  return %u, %t : tensor<?xi32>, !Any2
}

// RUN: %{run} --entry=flattened_rows_go_back --at-most=1,0 --arg=1 --arg=0 --arg=99
// CHECK-NEXT{LITERAL}: dense<[[1, 1], [99, 1], [1, 1]]> : tensor<3x2xi32>
func.func @flattened_rows_go_back(%old: i32, %i: index, %v: i32) -> tensor<3x2xi32> {
  %t = tensor.splat %old : tensor<3x2xi32>
  %rows = tensor.extract_slice %t[1, 0] [2, 2] [1, 1] : tensor<3x2xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %u = tensor.insert %v into %flat[%i] : tensor<4xi32>
  %back = tensor.expand_shape %u [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %r = tensor.insert_slice %back into %t[1, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}

// RUN: %{run} --entry=loop_starts_from_reshape --at-most=2,0 --arg=9
// CHECK-NEXT: 64
func.func @loop_starts_from_reshape(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<4096xi32>
  %start = tensor.expand_shape %flat [[0, 1]] output_shape [64, 64] : tensor<4096xi32> into tensor<64x64xi32>
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> tensor<64x64xi32> {
    %e = tensor.empty() : tensor<64x64xi32>
    %next = linalg.transpose ins(%t : tensor<64x64xi32>) outs(%e : tensor<64x64xi32>) permutation = [1, 0]
    scf.yield %next : tensor<64x64xi32>
  }
  %x = tensor.extract %end[%c0, %c1] : tensor<64x64xi32>
  return %x : i32
}

// RUN: %{run} --entry=input_dies_behind_reshape --at-most=1,0 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[6, 6], [6, 6]]> : tensor<2x2xi32>
!Square = tensor<2x2xi32>
func.func @input_dies_behind_reshape(%v: i32) -> !Square {
  %flat = tensor.splat %v : tensor<4xi32>
  %t = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : tensor<4xi32> into !Square
  %e = tensor.empty() : !Square
  %sum = linalg.add ins(%t, %t : !Square, !Square) outs(%e : !Square) -> !Square
  return %sum : !Square
}

// RUN: %{run} --entry=two_dynamic_sizes --at-most=1,0 --arg=2 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[0, 1], [2, 3], [4, 5]]> : tensor<3x2xi32>
func.func @two_dynamic_sizes(%m: index, %n: index) -> !Any2 {
  %t = call @iota(%m, %n) : (index, index) -> !Any2
  %flat = tensor.collapse_shape %t [[0, 1]] : !Any2 into tensor<?xi32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%n, %m] : tensor<?xi32> into !Any2
  return %r : !Any2
}

// RUN: %{run} --entry=slice_keeps_unit_size --at-most=1,1 --arg='dense<[[[4], [5]]]>'
// CHECK-NEXT{LITERAL}: dense<[[5]]> : tensor<1x1xi32>
func.func @slice_keeps_unit_size(%t: tensor<1x2x1xi32>) -> tensor<1x1xi32> {
  %s = tensor.extract_slice %t[0, 1, 0] [1, 1, 1] [1, 1, 2] : tensor<1x2x1xi32> to tensor<1x1xi32>
  return %s : tensor<1x1xi32>
}

// RUN: %{run} --entry=gather_from_window --at-most=2,1 --arg=4 --arg=6
// CHECK-NEXT: ( 8, 9, 14, 15 )
func.func @gather_from_window(%rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %t = call @iota(%rows, %columns) : (index, index) -> !Any2
  %window = tensor.extract_slice %t[1, 2] [2, 2] [1, 1] : !Any2 to !Square
  %at = arith.constant dense<[0, 1, 2, 3]> : vector<4xindex>
  %mask = vector.create_mask %rows : vector<4xi1>
  %pass = arith.constant dense<0> : vector<4xi32>
  %v = vector.gather %window[%c0, %c0] [%at], %mask, %pass : !Square, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// RUN: %{run} --entry=gather_from_column --at-most=2,1 --arg=4 --arg=6
// CHECK-NEXT: ( 20, 2, 8, 14 )
func.func @gather_from_column(%rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %t = call @iota(%rows, %columns) : (index, index) -> !Any2
  %column = tensor.extract_slice %t[0, 2] [%rows, 1] [1, 1] : !Any2 to tensor<?xi32>
  %at = arith.constant dense<[3, 0, 1, 2]> : vector<4xindex>
  %mask = vector.create_mask %rows : vector<4xi1>
  %pass = arith.constant dense<0> : vector<4xi32>
  %v = vector.gather %column[%c0] [%at], %mask, %pass : tensor<?xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// RUN: %{run} --entry=softmax_of_slice --at-most=3,0 --arg=2.0
// CHECK-NEXT: 0.25 0.25 0.25 0.25
func.func @softmax_of_slice(%v: f32) {
  %t = tensor.splat %v : tensor<8xf32>
  %odd = tensor.extract_slice %t[1] [4] [2] : tensor<8xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.softmax dimension(0) ins(%odd : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  braid.write (%r : tensor<4xf32>)
  return
}

// RUN: %{run} --entry=other_memory_space --at-most=2,1 --arg=7 --arg=0
// CHECK-NEXT: dense<[9, 7, 7]> : tensor<3xi32>
func.func @other_memory_space(%v: i32, %i: index) -> tensor<3xi32> {
  %nine = arith.constant 9 : i32
  %e = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<3xi32>
  %t = linalg.fill ins(%v : i32) outs(%e : tensor<3xi32>) -> tensor<3xi32>
  %u = tensor.insert %nine into %t[%i] : tensor<3xi32>
  return %u : tensor<3xi32>
}

// RUN: FileCheck %s --match-full-lines < %t
