// RUN: braid-run %s | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-canonicalize | braid-run - | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-inline | braid-run - | FileCheck %s --match-full-lines

// Each function is a case that one of upstream's rewrites of vector values gets
// wrong. %v is (1, 2, 3, 4), %w is (5, 6, 7, 8), and %mask has two lanes.

!V = vector<4xi32>
!M = vector<4xi1>

func.func @reduce_no_dimension(%v: !V, %w: !V) {
  %r = vector.multi_reduction <add>, %v, %w [] : !V to !V
  // CHECK: ( 6, 8, 10, 12 )
  vector.print %r : !V
  return
}

func.func @masked_unit_reductions(%v: !V, %w: !V, %mask: !M) {
  %column = vector.shape_cast %v : !V to vector<4x1xi32>
  %rows = vector.shape_cast %mask : !M to vector<4x1xi1>
  %r = vector.mask %rows {
    vector.multi_reduction <add>, %column, %w [1] : vector<4x1xi32> to !V
  } : vector<4x1xi1> -> !V
  // CHECK-NEXT: ( 6, 8, 7, 8 )
  vector.print %r : !V

  %last = vector.extract %column[3] : vector<1xi32> from vector<4x1xi32>
  %off = vector.extract %rows[3] : vector<1xi1> from vector<4x1xi1>
  %sum = vector.mask %off {
    vector.reduction <add>, %last : vector<1xi32> into i32
  } : vector<1xi1> -> i32
  // CHECK-NEXT: 0
  vector.print %sum : i32
  return
}

#dot = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]

// The zero is a factor too.
func.func @add_to_contraction(%v: !V, %w: !V) {
  %zero = arith.constant dense<0> : vector<2x2xi32>
  %a = vector.shape_cast %v : !V to vector<2x2xi32>
  %b = vector.shape_cast %w : !V to vector<2x2xi32>
  %product = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                     affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %zero, %zero : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
  %r = arith.addi %product, %b : vector<2x2xi32>
  // CHECK-NEXT: ( ( 5, 6 ), ( 7, 8 ) )
  vector.print %r : vector<2x2xi32>
  return
}

// Neither 1 counts when it is added to 2^24 alone.
func.func @add_to_float_contraction(%ones: vector<2xf32>) {
  %zero = arith.constant 0.0 : f32
  %large = arith.constant 16777216.0 : f32
  %two = vector.contract {indexing_maps = #dot, iterator_types = ["reduction"]}
      %ones, %ones, %zero : vector<2xf32>, vector<2xf32> into f32
  %sum = arith.addf %two, %large : f32
  %r = arith.fptosi %sum : f32 to i32
  // CHECK-NEXT: 16777218
  vector.print %r : i32
  return
}

func.func @insertion_starts_within_slice(%v: !V, %w: !V) {
  %zero = arith.constant dense<0> : vector<8xi32>
  %first = vector.insert_strided_slice %v, %zero {offsets = [0], strides = [1]} : !V into vector<8xi32>
  %both = vector.insert_strided_slice %w, %first {offsets = [2], strides = [1]} : !V into vector<8xi32>
  %r = vector.extract_strided_slice %both {offsets = [0], sizes = [4], strides = [1]} : vector<8xi32> to !V
  // CHECK-NEXT: ( 1, 2, 5, 6 )
  vector.print %r : !V
  return
}

!Deep = vector<4x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi32>
!Wide = vector<4x1x1x1x1x1x1x1x1x1x1x1x1x1x1x2xi32>
!Rows = vector<2x1x1x1x1x1x1x1x1x1x1x1x1x1x1x2xi32>

func.func @rows_of_broadcast(%v: !V) {
  %deep = vector.shape_cast %v : !V to !Deep
  %wide = vector.broadcast %deep : !Deep to !Wide
  %rows = vector.extract_strided_slice %wide {offsets = [1], sizes = [2], strides = [1]} : !Wide to !Rows
  %r = vector.shape_cast %rows : !Rows to !V
  // CHECK-NEXT: ( 2, 2, 3, 3 )
  vector.print %r : !V
  return
}

func.func @cast_of_stretched_vector(%v: !V) {
  %column = vector.shape_cast %v : !V to vector<4x1xi32>
  %wide = vector.broadcast %column : vector<4x1xi32> to vector<4x2xi32>
  %r = vector.shape_cast %wide : vector<4x2xi32> to vector<2x4x1xi32>
  // CHECK-NEXT: ( ( ( 1 ), ( 1 ), ( 2 ), ( 2 ) ), ( ( 3 ), ( 3 ), ( 4 ), ( 4 ) ) )
  vector.print %r : vector<2x4x1xi32>
  return
}

func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4]> : !V
  %w = arith.constant dense<[5, 6, 7, 8]> : !V
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %mask = vector.constant_mask [2] : !M
  call @reduce_no_dimension(%v, %w) : (!V, !V) -> ()
  call @masked_unit_reductions(%v, %w, %mask) : (!V, !V, !M) -> ()
  call @add_to_contraction(%v, %w) : (!V, !V) -> ()
  call @add_to_float_contraction(%ones) : (vector<2xf32>) -> ()
  call @insertion_starts_within_slice(%v, %w) : (!V, !V) -> ()
  call @rows_of_broadcast(%v) : (!V) -> ()
  call @cast_of_stretched_vector(%v) : (!V) -> ()
  return
}
