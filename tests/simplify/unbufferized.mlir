// Faults of upstream's rewrites that show only in what the bufferizer refuses.

// RUN: braid-opt %s --braid-canonicalize | FileCheck %s

// CHECK-LABEL: @cast_of_empty
// CHECK: return %{{.*}} : tensor<2xi32, "tag">
func.func @cast_of_empty(%n: index) -> tensor<2xi32, "tag"> {
  %e = tensor.empty(%n) : tensor<?xi32, "tag">
  %r = tensor.cast %e : tensor<?xi32, "tag"> to tensor<2xi32, "tag">
  return %r : tensor<2xi32, "tag">
}

// CHECK-LABEL: @identity_transpose
// CHECK: return %{{.*}} : tensor<2xi32, "tag">
func.func @identity_transpose(%t: tensor<2xi32>, %init: tensor<2xi32, "tag">) -> tensor<2xi32, "tag"> {
  %r = linalg.transpose ins(%t : tensor<2xi32>) outs(%init : tensor<2xi32, "tag">) permutation = [0]
  return %r : tensor<2xi32, "tag">
}

// CHECK-LABEL: @operand_for_static_size
// CHECK: output_shape [%c2, %c3]
func.func @operand_for_static_size(%t: tensor<6xi32>) -> tensor<2x?xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %loose = tensor.cast %t : tensor<6xi32> to tensor<?xi32>
  %r = tensor.expand_shape %loose [[0, 1]] output_shape [%c2, %c3] : tensor<?xi32> into tensor<2x?xi32>
  return %r : tensor<2x?xi32>
}

// CHECK-LABEL: @size_beside_zero
// CHECK: tensor.dim %expanded
func.func @size_beside_zero(%m: index, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %t = tensor.empty(%m) : tensor<0x?xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<0x?xi32> into tensor<?xi32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [0, %n] : tensor<?xi32> into tensor<0x?xi32>
  %size = tensor.dim %r, %c1 : tensor<0x?xi32>
  return %size : index
}

// CHECK-LABEL: @padding_alone_into_fill
// CHECK: tensor.insert_slice %padded
func.func @padding_alone_into_fill(%n: index, %x: i32) -> tensor<4xi32> {
  %none = tensor.empty(%n) : tensor<?xi32>
  %e = tensor.empty() : tensor<4xi32>
  %filled = linalg.fill ins(%x : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %padded = tensor.pad %none low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<?xi32> to tensor<2xi32>
  %r = tensor.insert_slice %padded into %filled[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-LABEL: @pack_of_splat
// CHECK: linalg.pack
func.func @pack_of_splat(%x: i32) -> tensor<2x2xi32> {
  %sevens = arith.constant dense<7> : tensor<3xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %r = linalg.pack %sevens padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<3xi32> -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// CHECK-LABEL: @unpack_less
// CHECK: linalg.unpack
func.func @unpack_less(%t: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %e = tensor.empty() : tensor<2x2xi32>
  %tiles = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<?xi32> -> tensor<2x2xi32>
  %shorter = tensor.empty(%n) : tensor<?xi32>
  %r = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %shorter : tensor<2x2xi32> -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// CHECK-LABEL: @slice_of_unpack
// CHECK: tensor<2x1x2xi32> -> tensor<2x2xi32>
func.func @slice_of_unpack(%tiles: tensor<2x1x2xi32>) -> tensor<1x2xi32> {
  %e = tensor.empty() : tensor<2x2xi32>
  %t = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x1x2xi32> -> tensor<2x2xi32>
  %r = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
  return %r : tensor<1x2xi32>
}

// A constant cannot have these shapes.
// CHECK-LABEL: @zero_of_dynamic_shape
// CHECK-NOT: arith.constant
// CHECK: return
func.func @zero_of_dynamic_shape(%a: tensor<?xi64>, %b: tensor<?xi64>, %u: tensor<*xi8>)
    -> (tensor<?xi64>, tensor<?xi64>, tensor<*xi8>) {
  %x = arith.xori %a, %a : tensor<?xi64>
  %difference = arith.subi %a, %b : tensor<?xi64>
  %y = arith.subi %difference, %a : tensor<?xi64>
  %z = arith.subi %u, %u : tensor<*xi8>
  return %x, %y, %z : tensor<?xi64>, tensor<?xi64>, tensor<*xi8>
}
