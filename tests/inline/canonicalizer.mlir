// The default simplifier ends where --canonicalize does.
// RUN: braid-opt %s --braid-inline > %t
// RUN: braid-opt %s --braid-inline="default-pipeline=canonicalize{top-down}" | diff - %t
// RUN: FileCheck %s < %t

func.func private @twice(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  return %0 : i32
}

// A value that only feeds itself goes, and so does its first value.
// CHECK-LABEL: func.func @dead_cycle
// CHECK-NOT:     arith.addi
// CHECK:         cf.br ^[[LOOP:bb[0-9]+]]{{$}}
// CHECK-NOT:     arith.addi
// CHECK:         cf.cond_br %{{.*}}, ^[[LOOP]], ^
func.func @dead_cycle(%x: i32, %again: memref<i1>) {
  %first = call @twice(%x) : (i32) -> i32
  cf.br ^loop(%first : i32)
^loop(%carried: i32):
  %next = call @twice(%carried) : (i32) -> i32
  %more = memref.load %again[] : memref<i1>
  cf.cond_br %more, ^loop(%next : i32), ^exit
^exit:
  return
}

// The blocks are in a nested region, and the function has only one.
// CHECK-LABEL: func.func @nested_blocks
// CHECK:         scf.execute_region
// CHECK-NOT:     arith.addi
// CHECK:         return
func.func @nested_blocks(%x: i32, %again: memref<i1>) {
  %go = memref.load %again[] : memref<i1>
  scf.if %go {
    scf.execute_region {
      cf.br ^loop(%x : i32)
    ^loop(%carried: i32):
      %next = func.call @twice(%carried) : (i32) -> i32
      %more = memref.atomic_rmw assign %go, %again[] : (i1, memref<i1>) -> i1
      cf.cond_br %more, ^loop(%next : i32), ^exit
    ^exit:
      scf.yield
    }
  }
  return
}

// A folded branch leaves a block unreachable, and the rest folds in turn.
// CHECK-LABEL: func.func @unreachable_block
// CHECK-NEXT:    %[[SIX:.*]] = arith.constant 6
// CHECK-NEXT:    return %[[SIX]]
func.func @unreachable_block(%x: i32) -> i32 {
  %true = arith.constant true
  %three = arith.constant 3 : i32
  cf.cond_br %true, ^join(%three : i32), ^other
^other:
  %y = call @twice(%x) : (i32) -> i32
  cf.br ^join(%y : i32)
^join(%z: i32):
  %0 = call @twice(%z) : (i32) -> i32
  return %0 : i32
}
