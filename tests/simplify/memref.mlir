// Programs that upstream's rewrites of `memref` get wrong or make invalid.

// RUN: braid-opt %s --braid-canonicalize -o %t.mlir
// RUN: braid-opt %s --braid-inline -o %t.mlir
// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s >> %t

!any1 = memref<?xi32, strided<[?], offset: ?>>
!any3 = memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
!row = memref<1x?xi32, strided<[?, ?], offset: ?>>

// RUN: %{run} --entry=subview_keeps_unit_size --arg='dense<[[[1, 2], [3, 4], [5, 6]]]>' --arg=3 --arg=1
// CHECK: 3
func.func @subview_keeps_unit_size(%m: memref<1x3x2xi32>, %n: index, %step: index) -> index {
  %c1 = arith.constant 1 : index
  %loose = memref.cast %m : memref<1x3x2xi32> to !any3
  %row = memref.subview %loose[0, 0, %c1] [1, %n, 1] [%step, 1, 1] : !any3 to !row
  %size = memref.dim %row, %c1 : !row
  return %size : index
}

// RUN: %{run} --entry=size_of_reinterpreted --arg='dense<0>' --arg=3
// CHECK-NEXT: 2
func.func @size_of_reinterpreted(%m: memref<4xi32>, %step: index) -> index {
  %c0 = arith.constant 0 : index
  %view = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [%step] : memref<4xi32> to !any1
  %size = memref.dim %view, %c0 : !any1
  return %size : index
}

// RUN: %{run} --entry=reinterpreted_strides --arg='dense<[1, 2, 3, 4]>' --arg=3
// CHECK-NEXT: 4
!pair = memref<2xi32, strided<[?]>>
func.func @reinterpreted_strides(%m: memref<4xi32>, %far: index) -> i32 {
  %first = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  %pair = memref.cast %first : memref<2xi32, strided<[1]>> to !pair
  %r = func.call @second(%pair, %far) : (!pair, index) -> i32
  return %r : i32
}

func.func private @second(%pair: !pair, %step: index) -> i32 attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %view = memref.reinterpret_cast %pair to offset: [0], sizes: [2], strides: [%step] : !pair to !pair
  %r = memref.load %view[%c1] : !pair
  return %r : i32
}

// RUN: %{run} --entry=reversed --arg='dense<[1, 2, 3, 4]>' --arg=0
// CHECK-NEXT: 4
!mapped = memref<4xi32, affine_map<(i)[offset, stride] -> (offset + i * stride)>>
func.func @reversed(%m: memref<4xi32>, %i: index) -> i32 {
  %loose = memref.cast %m : memref<4xi32> to !mapped
  %view = memref.subview %loose[3] [4] [-1] : !mapped to !mapped
  %r = memref.load %view[%i] : !mapped
  return %r : i32
}

// RUN: %{run} --entry=empty_at_end --arg='dense<0>' --arg=0
// CHECK-NEXT: 0
func.func @empty_at_end(%m: memref<4xi32>, %n: index) -> index {
  %loose = memref.cast %m : memref<4xi32> to !any1
  %view = memref.subview %loose[4] [%n] [1] : !any1 to !any1
  %r = func.call @size(%view) : (!any1) -> index
  return %r : index
}

func.func private @size(%m: !any1) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : !any1
  return %size : index
}

// RUN: %{run} --entry=size_beside_zero --arg=2 --arg=5
// CHECK-NEXT: 5
func.func @size_beside_zero(%m: index, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %none = memref.alloc(%m) : memref<0x?xi32>
  %flat = memref.collapse_shape %none [[0, 1]] : memref<0x?xi32> into memref<?xi32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [0, %n] : memref<?xi32> into memref<0x?xi32>
  %size = memref.dim %r, %c1 : memref<0x?xi32>
  memref.dealloc %none : memref<0x?xi32>
  return %size : index
}

// No cast in the branch fits, and the program is right as long as it is not taken.
// RUN: %{run} --entry=never_taken --arg='dense<1>' --arg='dense<2>' --arg=false
// CHECK-NEXT: 2
!gaps = memref<2x2xi32, strided<[3, 1]>>
!rows = memref<2x2xi32, strided<[?, 1]>>
func.func @never_taken(%four: memref<4xi32>, %five: memref<5xi32>, %fits: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %loose = memref.cast %four : memref<4xi32> to memref<?xi32>
  %unranked = memref.cast %four : memref<4xi32> to memref<*xi32>
  scf.if %fits {
    %matrix = memref.cast %unranked : memref<*xi32> to memref<?x?xi32>
    %x = memref.load %matrix[%c0, %c0] : memref<?x?xi32>
    vector.print %x : i32

    memref.copy %loose, %five : memref<?xi32> to memref<5xi32>
    linalg.copy ins(%loose : memref<?xi32>) outs(%five : memref<5xi32>)

    %gaps = memref.reinterpret_cast %five to offset: [0], sizes: [2, 2], strides: [3, 1] : memref<5xi32> to !gaps
    %rows = memref.cast %gaps : !gaps to !rows
    %flat = memref.collapse_shape %rows [[0, 1]] : !rows into memref<4xi32, strided<[1]>>
    memref.store %x, %flat[%c0] : memref<4xi32, strided<[1]>>
  }
  %r = memref.load %five[%c0] : memref<5xi32>
  return %r : i32
}

// RUN: FileCheck %s --match-full-lines < %t
