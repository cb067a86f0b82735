// Programs that upstream's rewrites of `tensor` get wrong or make invalid.

// RUN: braid-opt %s --braid-canonicalize -o %t.mlir
// RUN: braid-opt %s --braid-inline -o %t.mlir
// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s >> %t

// RUN: %{run} --entry=extract_keeps_unit_size --arg='dense<[[[1, 2], [3, 4], [5, 6]]]>'
// CHECK: dense<{{\[\[}}3, 5]]> : tensor<1x2xi32>
func.func @extract_keeps_unit_size(%t: tensor<1x3x2xi32>) -> tensor<1x2xi32> {
  %c1 = arith.constant 1 : index
  %r = tensor.extract_slice %t[0, %c1, 0] [1, 2, 1] [1, 1, 1] : tensor<1x3x2xi32> to tensor<1x2xi32>
  return %r : tensor<1x2xi32>
}

// RUN: %{run} --entry=insert_keeps_unit_size --arg='dense<[[1, 2]]> : tensor<1x2xi32>' --arg=2
// CHECK-NEXT: dense<{{\[\[\[}}0, 1], [0, 2]]]> : tensor<1x2x2xi32>
func.func @insert_keeps_unit_size(%t: tensor<1x?xi32>, %n: index) -> tensor<1x2x2xi32> {
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : tensor<1x2x2xi32>
  %r = tensor.insert_slice %t into %zeros[0, 0, %c1] [1, %n, 1] [1, 1, 1] : tensor<1x?xi32> into tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}

// RUN: %{run} --entry=insert_cast_of_unit_size --arg='dense<[[[1], [2]]]>' --arg=1 --arg=2
// CHECK-NEXT: dense<[1, 2, 0, 0]> : tensor<4xi32>
func.func @insert_cast_of_unit_size(%t: tensor<1x2x1xi32>, %m: index, %n: index) -> tensor<4xi32> {
  %zeros = arith.constant dense<0> : tensor<1x2x2x1xi32>
  %loose = tensor.cast %t : tensor<1x2x1xi32> to tensor<?x?x1xi32>
  %r = tensor.insert_slice %loose into %zeros[0, 0, 0, 0] [1, %m, %n, 1] [1, 1, 1, 1] : tensor<?x?x1xi32> into tensor<1x2x2x1xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<1x2x2x1xi32> into tensor<4xi32>
  return %flat : tensor<4xi32>
}

// RUN: %{run} --entry=literal_for_dynamic_size --arg='dense<[1, 2, 3, 4, 5, 6]>'
// CHECK-NEXT: dense<{{\[\[}}1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
func.func @literal_for_dynamic_size(%t: tensor<6xi32>) -> tensor<2x?xi32> {
  %loose = tensor.cast %t : tensor<6xi32> to tensor<?xi32>
  %r = tensor.expand_shape %loose [[0, 1]] output_shape [2, 3] : tensor<?xi32> into tensor<2x?xi32>
  return %r : tensor<2x?xi32>
}

// RUN: %{run} --entry=generate_before_store --arg='dense<[1, 2]>' --arg=1
// CHECK-NEXT: 2
func.func @generate_before_store(%m: memref<2xi32>, %i: index) -> i32 {
  %t = tensor.generate {
  ^bb0(%j: index):
    %x = memref.load %m[%j] : memref<2xi32>
    tensor.yield %x : i32
  } : tensor<2xi32>
  %nine = arith.constant 9 : i32
  memref.store %nine, %m[%i] : memref<2xi32>
  %r = tensor.extract %t[%i] : tensor<2xi32>
  return %r : i32
}

// RUN: %{run} --entry=masked_write --arg=2
// CHECK-NEXT: 7
func.func @masked_write(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %sevens = arith.constant dense<7> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %e = tensor.empty(%c3) : tensor<?xi32>
  %t = vector.mask %mask { vector.transfer_write %sevens, %e[%c0] : vector<4xi32>, tensor<?xi32> } : vector<4xi1> -> tensor<?xi32>
  %r = tensor.extract %t[%c0] : tensor<?xi32>
  return %r : i32
}

// RUN: %{run} --entry=vector_elements --arg=0
// CHECK-NEXT: 5
func.func @vector_elements(%i: index) -> i32 {
  %v = arith.constant dense<[4, 5]> : vector<2xi32>
  %t = tensor.from_elements %v : tensor<1xvector<2xi32>>
  %item = tensor.extract %t[%i] : tensor<1xvector<2xi32>>
  %r = vector.extract %item[1] : i32 from vector<2xi32>
  return %r : i32
}

// The pad must keep its own size when the cast does not run.
// RUN: braid-opt %s --braid-canonicalize | FileCheck %s --check-prefix=PAD
// PAD-LABEL: @cast_under_condition
// PAD: tensor<?xi32> to tensor<?xi32>
// RUN: %{run} --entry=cast_under_condition --arg='dense<3> : tensor<100000xi32>' --arg=false
// CHECK-NEXT: dense<[1, 1, 1, 1]> : tensor<4xi32>
func.func @cast_under_condition(%t: tensor<?xi32>, %fits: i1) -> tensor<4xi32> {
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : tensor<4xi32>
  %padded = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<?xi32> to tensor<?xi32>
  %r = scf.if %fits -> tensor<4xi32> {
    %four = tensor.cast %padded : tensor<?xi32> to tensor<4xi32>
    %sum = arith.addi %four, %ones : tensor<4xi32>
    scf.yield %sum : tensor<4xi32>
  } else {
    scf.yield %ones : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func private @use(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %x = tensor.extract %t[%c0] : tensor<?xi32>
  vector.print %x : i32
  return
}

// No size in the branch fits, and the program is right as long as it is not taken.
// RUN: %{run} --entry=never_taken --arg='dense<1>' --arg='dense<2>' --arg=0 --arg=false
// CHECK-NEXT: 2
func.func @never_taken(%t: tensor<4xi32>, %scalar: tensor<i32>, %n: index, %fits: i1) -> i32 {
  %x = tensor.extract %scalar[] : tensor<i32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %negative = arith.constant -6 : index
  %loose = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  scf.if %fits {
    %unranked = tensor.cast %scalar : tensor<i32> to tensor<*xi32>
    %size = tensor.dim %unranked, %n : tensor<*xi32>
    vector.print %size : index

    %tail = tensor.extract_slice %t[2] [%n] [1] : tensor<4xi32> to tensor<?xi32>
    %long_tail = tensor.cast %tail : tensor<?xi32> to tensor<4xi32>
    %twice = arith.addi %long_tail, %long_tail : tensor<4xi32>
    %unknown = tensor.extract_slice %twice[0] [%n] [1] : tensor<4xi32> to tensor<?xi32>
    %inserted = tensor.insert_slice %unknown into %t[0] [%c6] [1] : tensor<?xi32> into tensor<4xi32>

    %too_short = tensor.pad %loose low[1] high[1] {
    ^bb0(%i: index):
      tensor.yield %x : i32
    } : tensor<?xi32> to tensor<8xi32>
    %not_padded = tensor.pad %t low[0] high[%c0] {
    ^bb0(%i: index):
      tensor.yield %x : i32
    } : tensor<4xi32> to tensor<8xi32>
    %cut = tensor.pad %t low[0] high[%negative] {
    ^bb0(%i: index):
      tensor.yield %x : i32
    } : tensor<4xi32> to tensor<?xi32>
    %inner = tensor.pad %t low[0] high[%c2] {
    ^bb0(%i: index):
      tensor.yield %x : i32
    } : tensor<4xi32> to tensor<5xi32>
    %outer = tensor.pad %inner low[0] high[4] {
    ^bb0(%i: index):
      tensor.yield %x : i32
    } : tensor<5xi32> to tensor<9xi32>

    %shape = tensor.from_elements %n : tensor<1xindex>
    %any = tensor.reshape %t(%shape) : (tensor<4xi32>, tensor<1xindex>) -> tensor<?xi32>
    %six = tensor.reshape %any(%shape) : (tensor<?xi32>, tensor<1xindex>) -> tensor<6xi32>

    %all = tensor.concat dim(0) %inserted, %too_short, %not_padded, %cut, %outer, %six
        : (tensor<4xi32>, tensor<8xi32>, tensor<8xi32>, tensor<?xi32>, tensor<9xi32>, tensor<6xi32>) -> tensor<?xi32>
    func.call @use(%all) : (tensor<?xi32>) -> ()
  }
  return %x : i32
}

// RUN: %{run} --entry=operand_for_static_size --arg='dense<[1, 2, 3, 4, 5, 6]>'
// CHECK-NEXT: dense<{{\[\[}}1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
func.func @operand_for_static_size(%t: tensor<6xi32>) -> tensor<2x?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %loose = tensor.cast %t : tensor<6xi32> to tensor<?xi32>
  %r = tensor.expand_shape %loose [[0, 1]] output_shape [%c2, %c3] : tensor<?xi32> into tensor<2x?xi32>
  return %r : tensor<2x?xi32>
}

// RUN: %{run} --entry=size_beside_zero --arg=2 --arg=5
// CHECK-NEXT: 5
func.func @size_beside_zero(%m: index, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %t = tensor.empty(%m) : tensor<0x?xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<0x?xi32> into tensor<?xi32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [0, %n] : tensor<?xi32> into tensor<0x?xi32>
  %size = tensor.dim %r, %c1 : tensor<0x?xi32>
  return %size : index
}

// RUN: FileCheck %s --match-full-lines < %t
