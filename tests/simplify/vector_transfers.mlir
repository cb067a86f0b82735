// RUN: braid-run %s | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-canonicalize | braid-run - | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-inline | braid-run - | FileCheck %s --match-full-lines

// Each function is a case that one of upstream's rewrites of vector reads and
// writes gets wrong. %t is (1, 2, 3, 4), %w is (5, 6, 7, 8), and %mask has two
// lanes.

!T = tensor<4xi32>
!V = vector<4xi32>
!M = vector<4xi1>

func.func private @show(%t: !T) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : !T, !V
  vector.print %v : !V
  return
}

func.func @masked_copies(%t: !T, %mask: !M) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %nines = arith.constant dense<9> : !T
  %padded = vector.transfer_read %t[%c0], %pad, %mask {in_bounds = [true]} : !T, !V
  %first = vector.transfer_write %padded, %nines[%c0] {in_bounds = [true]} : !V, !T
  // CHECK: ( 1, 2, -1, -1 )
  call @show(%first) : (!T) -> ()

  %whole = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : !T, !V
  %second = vector.transfer_write %whole, %nines[%c0], %mask {in_bounds = [true]} : !V, !T
  // CHECK-NEXT: ( 1, 2, 9, 9 )
  call @show(%second) : (!T) -> ()

  %third = vector.mask %mask {
    vector.transfer_write %whole, %nines[%c0] {in_bounds = [true]} : !V, !T
  } : !M -> !T
  // CHECK-NEXT: ( 1, 2, 9, 9 )
  call @show(%third) : (!T) -> ()
  return
}

func.func @masked_after_write(%t: !T, %w: !V, %mask: !M) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %nines = arith.constant dense<9> : !V
  %written = vector.transfer_write %w, %t[%c0] {in_bounds = [true]} : !V, !T
  %read = vector.mask %mask {
    vector.transfer_read %written[%c0], %pad {in_bounds = [true]} : !T, !V
  } : !M -> !V
  // CHECK-NEXT: ( 5, 6, -1, -1 )
  vector.print %read : !V

  %again = vector.mask %mask {
    vector.transfer_write %nines, %written[%c0] {in_bounds = [true]} : !V, !T
  } : !M -> !T
  // CHECK-NEXT: ( 9, 9, 7, 8 )
  call @show(%again) : (!T) -> ()
  return
}

#column = affine_map<(i, j) -> (i)>

func.func @columns_overlap(%w: !V) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %nines = arith.constant dense<9> : !V
  %zero = arith.constant dense<0> : tensor<5x2xi32>
  %first = vector.transfer_write %w, %zero[%c0, %c0] {in_bounds = [true], permutation_map = #column}
      : !V, tensor<5x2xi32>
  %both = vector.transfer_write %nines, %first[%c1, %c0] {in_bounds = [true], permutation_map = #column}
      : !V, tensor<5x2xi32>
  %r = vector.transfer_read %both[%c0, %c0], %pad {in_bounds = [true], permutation_map = #column}
      : tensor<5x2xi32>, !V
  // CHECK-NEXT: ( 5, 9, 9, 9 )
  vector.print %r : !V
  return
}

!Cube = tensor<2x2x2xi32>

func.func @rotated_write(%w: !V) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %zero = arith.constant dense<0> : !Cube
  %square = vector.shape_cast %w : !V to vector<2x2xi32>
  %cube = vector.broadcast %square : vector<2x2xi32> to vector<2x2x2xi32>
  %written = vector.transfer_write %cube, %zero[%c0, %c0, %c0]
      {permutation_map = affine_map<(i, j, k) -> (j, k, i)>} : vector<2x2x2xi32>, !Cube
  %read = vector.transfer_read %written[%c0, %c0, %c0], %pad
      {permutation_map = affine_map<(i, j, k) -> (i, 0, k, j)>} : !Cube, vector<2x1x2x2xi32>
  %r = vector.shape_cast %read : vector<2x1x2x2xi32> to vector<8xi32>
  // CHECK-NEXT: ( 5, 5, 7, 7, 6, 6, 8, 8 )
  vector.print %r : vector<8xi32>
  return
}

func.func @written_row_is_inserted(%w: !V, %size: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %zero = arith.constant dense<0> : tensor<2x4xi32>
  %written = vector.transfer_write %w, %zero[%c0, %c0] {in_bounds = [true]} : !V, tensor<2x4xi32>
  %row = tensor.extract_slice %written[0, 0] [1, %size] [1, 1] : tensor<2x4xi32> to tensor<?xi32>
  %all = tensor.insert_slice %row into %zero[1, 0] [1, %size] [1, 1] : tensor<?xi32> into tensor<2x4xi32>
  %r = vector.transfer_read %all[%c0, %c0], %pad : tensor<2x4xi32>, vector<2x4xi32>
  // CHECK-NEXT: ( ( 0, 0, 0, 0 ), ( 5, 6, 7, 0 ) )
  vector.print %r : vector<2x4xi32>
  return
}

memref.global constant @table : memref<8xi32> = dense<[10, 11, 12, 13, 14, 15, 16, 17]>

func.func @masked_gather(%w: !V, %mask: !M) {
  %c1 = arith.constant 1 : index
  %all = arith.constant dense<true> : !M
  %lanes = arith.constant dense<[0, 1, 2, 3]> : !V
  %table = memref.get_global @table : memref<8xi32>
  %r = vector.mask %mask {
    vector.gather %table[%c1] [%lanes], %all, %w : memref<8xi32>, !V, !M, !V into !V
  } : !M -> !V
  %second = vector.extract %r[1] : i32 from !V
  // CHECK-NEXT: 12
  vector.print %second : i32
  return
}

!Strided = memref<8xi32, strided<[?]>>

func.func @cast_gives_stride(%table: !Strided) {
  %c1 = arith.constant 1 : index
  %contiguous = memref.cast %table : !Strided to memref<8xi32>
  %r = vector.load %contiguous[%c1] : memref<8xi32>, !V
  // CHECK-NEXT: ( 11, 12, 13, 14 )
  vector.print %r : !V
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : !T
  %w = arith.constant dense<[5, 6, 7, 8]> : !V
  %mask = vector.constant_mask [2] : !M
  %table = memref.get_global @table : memref<8xi32>
  %strided = memref.cast %table : memref<8xi32> to !Strided
  call @masked_copies(%t, %mask) : (!T, !M) -> ()
  call @masked_after_write(%t, %w, %mask) : (!T, !V, !M) -> ()
  call @columns_overlap(%w) : (!V) -> ()
  call @rotated_write(%w) : (!V) -> ()
  call @written_row_is_inserted(%w, %c3) : (!V, index) -> ()
  call @masked_gather(%w, %mask) : (!V, !M) -> ()
  call @cast_gives_stride(%strided) : (!Strided) -> ()
  return
}
