// Programs that upstream's rewrites of `linalg` get wrong or make invalid.

// RUN: braid-opt %s --braid-canonicalize -o %t.mlir
// RUN: braid-opt %s --braid-inline -o %t.mlir
// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s >> %t

// RUN: %{run} --entry=strided_pad_into_fill --arg='dense<[1, 2]>'
// CHECK: dense<[0, 0, 1, 0, 2, 0, 0, 0]> : tensor<8xi32>
func.func @strided_pad_into_fill(%t: tensor<2xi32>) -> tensor<8xi32> {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<8xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%e : tensor<8xi32>) -> tensor<8xi32>
  %padded = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<2xi32> to tensor<4xi32>
  %r = tensor.insert_slice %padded into %zeros[0] [4] [2] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}

// RUN: %{run} --entry=unsigned_copies --arg=-1 --arg='dense<[-2, 2]>'
// CHECK-NEXT: dense<[255, 255]> : tensor<2xi32>
// CHECK-NEXT: dense<[254, 2]> : tensor<2xi32>
func.func @unsigned_copies(%x: i8, %t: tensor<2xi8>) -> (tensor<2xi32>, tensor<2xi32>) {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2xi32>
  %bytes = linalg.fill ins(%x : i8) outs(%t : tensor<2xi8>) -> tensor<2xi8>
  %of_fill = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes : tensor<2xi8>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %into_fill = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%t : tensor<2xi8>) outs(%zeros : tensor<2xi32>) -> tensor<2xi32>
  return %of_fill, %into_fill : tensor<2xi32>, tensor<2xi32>
}

// RUN: %{run} --entry=concat_of_fills --arg=2 --arg=3
// CHECK-NEXT: dense<[3, 3, 3, 3]> : tensor<4xi32>
func.func @concat_of_fills(%n: index, %x: i32) -> tensor<4xi32> {
  %e = tensor.empty(%n) : tensor<?xi32>
  %half = linalg.fill ins(%x : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %r = tensor.concat dim(0) %half, %half : (tensor<?xi32>, tensor<?xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// RUN: %{run} --entry=copy_of_diagonal --arg='dense<[[1, 2], [3, 4]]>' --arg='dense<0>'
// CHECK-NEXT: dense<{{\[\[}}1, 0], [0, 4]]> : tensor<2x2xi32>
#diagonal = affine_map<(i) -> (i, i)>
func.func @copy_of_diagonal(%t: tensor<2x2xi32>, %init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%t : tensor<2x2xi32>) outs(%init : tensor<2x2xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// No size in the branch fits, and the program is right as long as it is not taken.
// RUN: %{run} --entry=never_taken --arg='dense<1>' --arg='dense<2>' --arg='dense<3> : tensor<1xi32>' --arg=false
// CHECK-NEXT: dense<[2, 2, 2, 2, 2]> : tensor<5xi32>
func.func @never_taken(%four: tensor<4xi32>, %five: tensor<5xi32>, %any: tensor<?xi32>, %fits: i1) -> tensor<5xi32> {
  %loose = tensor.cast %four : tensor<4xi32> to tensor<?xi32>
  %r = scf.if %fits -> tensor<5xi32> {
    %a = linalg.add ins(%loose, %loose : tensor<?xi32>, tensor<?xi32>) outs(%five : tensor<5xi32>) -> tensor<5xi32>
    %b = linalg.add ins(%any, %four : tensor<?xi32>, tensor<4xi32>) outs(%a : tensor<5xi32>) -> tensor<5xi32>
    %c = linalg.conv_1d ins(%loose, %four : tensor<?xi32>, tensor<4xi32>) outs(%b : tensor<5xi32>) -> tensor<5xi32>
    %d = linalg.conv_1d ins(%c, %four : tensor<5xi32>, tensor<4xi32>) outs(%any : tensor<?xi32>) -> tensor<?xi32>
    %e = tensor.cast %d : tensor<?xi32> to tensor<5xi32>
    %f = linalg.add ins(%e, %e : tensor<5xi32>, tensor<5xi32>) outs(%five : tensor<5xi32>) -> tensor<5xi32>
    scf.yield %f : tensor<5xi32>
  } else {
    scf.yield %five : tensor<5xi32>
  }
  return %r : tensor<5xi32>
}

// RUN: %{run} --entry=padding_alone_into_fill --arg=0 --arg=3
// CHECK-NEXT: dense<[3, 3, 3, 3]> : tensor<4xi32>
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

// RUN: %{run} --entry=pack_of_splat --arg=1
// CHECK-NEXT: dense<{{\[\[}}7, 7], [7, 1]]> : tensor<2x2xi32>
func.func @pack_of_splat(%x: i32) -> tensor<2x2xi32> {
  %sevens = arith.constant dense<7> : tensor<3xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %r = linalg.pack %sevens padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<3xi32> -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// RUN: %{run} --entry=unpack_less --arg='dense<[1, 2, 3, 4]> : tensor<4xi32>' --arg=3
// CHECK-NEXT: dense<[1, 2, 3]> : tensor<3xi32>
func.func @unpack_less(%t: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %e = tensor.empty() : tensor<2x2xi32>
  %tiles = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<?xi32> -> tensor<2x2xi32>
  %shorter = tensor.empty(%n) : tensor<?xi32>
  %r = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %shorter : tensor<2x2xi32> -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// RUN: %{run} --entry=slice_of_unpack --arg='dense<[[[1, 2]], [[3, 4]]]>'
// CHECK-NEXT: dense<{{\[\[}}1, 2]]> : tensor<1x2xi32>
func.func @slice_of_unpack(%tiles: tensor<2x1x2xi32>) -> tensor<1x2xi32> {
  %e = tensor.empty() : tensor<2x2xi32>
  %t = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x1x2xi32> -> tensor<2x2xi32>
  %r = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
  return %r : tensor<1x2xi32>
}

// RUN: FileCheck %s --match-full-lines < %t
