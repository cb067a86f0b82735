// RUN: braid-opt %s --braid-to-llvm | FileCheck %s --implicit-check-not=memrefCopy
// RUN: braid-run %s --no-pipeline | FileCheck %s --check-prefix=OUT --match-full-lines

!row = memref<?xi16, strided<[1], offset: ?>>
!tile = memref<2x2xi16, strided<[4, 1], offset: ?>>
!any = memref<?x?xi16, strided<[?, ?], offset: ?>>

// A contiguous slice is one memcpy, whatever its size and offset.
// CHECK-LABEL: llvm.func @copy_row
// CHECK-NOT: llvm.br
// CHECK: llvm.intr.memcpy
func.func @copy_row(%from: !row, %to: !row) {
  memref.copy %from, %to : !row to !row
  return
}

// CHECK-LABEL: llvm.func @copy_tile
// CHECK: llvm.cond_br
// CHECK-NOT: llvm.cond_br
// CHECK: llvm.intr.memcpy
func.func @copy_tile(%from: !tile, %to: !tile) {
  linalg.copy ins(%from : !tile) outs(%to : !tile)
  return
}

// CHECK-LABEL: llvm.func @copy_any
// CHECK-COUNT-2: llvm.cond_br
func.func @copy_any(%from: !any, %to: !any) {
  memref.copy %from, %to : !any to !any
  return
}

memref.global @source : memref<3x4xi16> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>
memref.global @target : memref<4x4xi16> = dense<0>
memref.global @scalar : memref<i16> = dense<0>

// OUT: dense<{{\[}}[1, 10, 11, 12], [2, 0, 6, 7], [3, 0, 10, 11], [4, 0, 0, 0]]> : tensor<4x4xi16>
// OUT-NEXT: dense<8> : tensor<i16>
func.func @main() -> (memref<4x4xi16>, memref<i16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %source = memref.get_global @source : memref<3x4xi16>
  %target = memref.get_global @target : memref<4x4xi16>

  %a = memref.subview %source[%c2, %c1] [1, %c3] [1, 1] : memref<3x4xi16> to !row
  %b = memref.subview %target[%c0, %c1] [1, %c3] [1, 1] : memref<4x4xi16> to !row
  call @copy_row(%a, %b) : (!row, !row) -> ()
  %none = memref.subview %target[%c3, %c1] [1, %c0] [1, 1] : memref<4x4xi16> to !row
  call @copy_row(%none, %none) : (!row, !row) -> ()

  %c = memref.subview %source[%c1, %c1] [2, 2] [1, 1] : memref<3x4xi16> to !tile
  %d = memref.subview %target[%c1, %c2] [2, 2] [1, 1] : memref<4x4xi16> to !tile
  call @copy_tile(%c, %d) : (!tile, !tile) -> ()

  %e = memref.subview %source[%c0, %c0] [%c1, %c4] [%c1, %c1] : memref<3x4xi16> to !any
  %column = memref.subview %target[%c0, %c0] [%c4, %c1] [%c1, %c1] : memref<4x4xi16> to !any
  %f = memref.transpose %column (i, j) -> (j, i) : !any to !any
  call @copy_any(%e, %f) : (!any, !any) -> ()

  %g = memref.subview %source[1, 3] [1, 1] [1, 1] : memref<3x4xi16> to memref<i16, strided<[], offset: 7>>
  %scalar = memref.get_global @scalar : memref<i16>
  memref.copy %g, %scalar : memref<i16, strided<[], offset: 7>> to memref<i16>
  return %target, %scalar : memref<4x4xi16>, memref<i16>
}
