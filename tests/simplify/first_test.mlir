// The first test of a loop is not folded with `memref.dim`, whose folder takes
// the wrong size of this view.
// RUN: braid-opt %s --braid-canonicalize | braid-run - --no-pipeline --entry=f --arg='dense<0>' --arg=3 | FileCheck %s --match-full-lines
// CHECK: 3

!any = memref<2x3x2xi32, strided<[?, ?, ?], offset: ?>>
!row = memref<1x?xi32, strided<[?, ?], offset: ?>>
func.func @f(%m: !any, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %row = memref.subview %m[0, 0, 0] [1, %n, 1] [%c1, 1, 1] : !any to !row
  %r = braid.while (%i = %c1) : (index) -> index {
    %size = memref.dim %row, %c1 : !row
    %go = arith.cmpi ult, %i, %size : index
    braid.condition(%go) %i : index
  } do {
  ^bb0(%j: index):
    %next = arith.addi %j, %c1 : index
    braid.yield %next : index
  }
  return %r : index
}
