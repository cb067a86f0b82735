// `linalg.pack` and `linalg.unpack`.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

// RUN: %{run} --entry=padded_round_trip --at-most=2,0 --arg='dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>'
// CHECK{LITERAL}: dense<[[[[2, 4], [8, 10]], [[6, 0], [12, 0]]], [[[14, 16], [0, 0]], [[18, 0], [0, 0]]]]> : tensor<2x2x2x2xi32>
// CHECK-NEXT{LITERAL}: dense<[[2, 4, 6], [8, 10, 12], [14, 16, 18]]> : tensor<3x3xi32>
!Tiles = tensor<2x2x2x2xi32>
func.func @padded_round_trip(%t: tensor<3x3xi32>) -> (!Tiles, tensor<3x3xi32>) {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : !Tiles
  %p = linalg.pack %t padding_value(%zero : i32) inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %e : tensor<3x3xi32> -> !Tiles
  %sum = linalg.add ins(%p, %p : !Tiles, !Tiles) outs(%p : !Tiles) -> !Tiles
  %u = linalg.unpack %sum inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %t : !Tiles -> tensor<3x3xi32>
  return %sum, %u : !Tiles, tensor<3x3xi32>
}

// A rotation is not its own inverse, so this tells a permutation from its inverse.
// RUN: %{run} --entry=rotated_outer_dimensions --at-most=1,0 --arg='dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]>'
// CHECK-NEXT{LITERAL}: dense<[[[[1, 2], [7, 8]]], [[[3, 4], [9, 10]]], [[[5, 6], [11, 12]]]]> : tensor<3x1x2x2xi32>
func.func @rotated_outer_dimensions(%t: tensor<2x3x2xi32>) -> tensor<3x1x2x2xi32> {
  %e = tensor.empty() : tensor<3x1x2x2xi32>
  %p = linalg.pack %t outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2] into %e : tensor<2x3x2xi32> -> tensor<3x1x2x2xi32>
  return %p : tensor<3x1x2x2xi32>
}

// RUN: %{run} --entry=unpack_rotated --at-most=1,0 --arg='dense<[[[[1, 2], [7, 8]]], [[[3, 4], [9, 10]]], [[[5, 6], [11, 12]]]]>'
// CHECK-NEXT{LITERAL}: dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
func.func @unpack_rotated(%p: tensor<3x1x2x2xi32>) -> tensor<2x3x2xi32> {
  %e = tensor.empty() : tensor<2x3x2xi32>
  %t = linalg.unpack %p outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2] into %e : tensor<3x1x2x2xi32> -> tensor<2x3x2xi32>
  return %t : tensor<2x3x2xi32>
}

// RUN: %{run} --entry=swapped_inner_dimensions --at-most=1,0 --arg='dense<[[1, 2, 3], [4, 5, 6]]>'
// CHECK-NEXT{LITERAL}: dense<[[[[1, 4], [2, 5], [3, 6]]]]> : tensor<1x1x3x2xi32>
func.func @swapped_inner_dimensions(%t: tensor<2x3xi32>) -> tensor<1x1x3x2xi32> {
  %e = tensor.empty() : tensor<1x1x3x2xi32>
  %p = linalg.pack %t inner_dims_pos = [1, 0] inner_tiles = [3, 2] into %e : tensor<2x3xi32> -> tensor<1x1x3x2xi32>
  return %p : tensor<1x1x3x2xi32>
}

// RUN: %{run} --entry=dynamic_tiles --at-most=2,0 --arg='dense<[1, 2, 3, 4, 5]> : tensor<5xi32>' --arg=3 --arg=-1
// CHECK-NEXT{LITERAL}: dense<[[1, 2, 3], [4, 5, -1]]> : tensor<2x3xi32>
// CHECK-NEXT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
func.func @dynamic_tiles(%t: tensor<?xi32>, %tile: index, %pad: i32) -> (tensor<?x?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %count = arith.ceildivui %n, %tile : index
  %e = tensor.empty(%count, %tile) : tensor<?x?xi32>
  %p = linalg.pack %t padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [%tile] into %e : tensor<?xi32> -> tensor<?x?xi32>
  %flat = tensor.empty(%n) : tensor<?xi32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [%tile] into %flat : tensor<?x?xi32> -> tensor<?xi32>
  return %p, %u : tensor<?x?xi32>, tensor<?xi32>
}

// The source is also the destination, and may not be overwritten while it is read.
// RUN: %{run} --entry=into_its_source --at-most=2,1 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[1, 3], [2, 4]]> : tensor<2x2xi32>
func.func @into_its_source(%n: index) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> tensor<2x2xi32> {
    %p = linalg.pack %t outer_dims_perm = [1, 0] inner_dims_pos = [] inner_tiles = [] into %t : tensor<2x2xi32> -> tensor<2x2xi32>
    scf.yield %p : tensor<2x2xi32>
  }
  return %r : tensor<2x2xi32>
}

// RUN: %{run} --entry=between_slices --at-most=1,0 --arg='dense<[1, 2, 3, 4, 5, 6, 7, 8]>' --arg=0
// CHECK-NEXT{LITERAL}: dense<[[0, 0], [2, 4], [6, 8]]> : tensor<3x2xi32>
func.func @between_slices(%t: tensor<8xi32>, %v: i32) -> tensor<3x2xi32> {
  %whole = tensor.splat %v : tensor<3x2xi32>
  %even = tensor.extract_slice %t[1] [4] [2] : tensor<8xi32> to tensor<4xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %p = linalg.pack %even inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<4xi32> -> tensor<2x2xi32>
  %r = tensor.insert_slice %p into %whole[1, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}

// RUN: FileCheck %s --match-full-lines < %t
