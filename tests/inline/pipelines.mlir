// RUN: braid-opt %s --braid-inline | FileCheck %s --check-prefixes=FUNC-FOLDED,BRAID-FOLDED
// RUN: braid-opt %s --braid-inline="default-pipeline=" | FileCheck %s --check-prefixes=FUNC-RAW,BRAID-RAW
// RUN: braid-opt %s --braid-inline="default-pipeline=cse" | FileCheck %s --check-prefixes=FUNC-CSE,BRAID-CSE
// RUN: braid-opt %s --braid-inline="op-pipelines=braid.func(cse)" | FileCheck %s --check-prefixes=FUNC-FOLDED,BRAID-CSE
// RUN: braid-opt %s --braid-inline="default-pipeline= op-pipelines=func.func(cse,canonicalize)" | FileCheck %s --check-prefixes=FUNC-FOLDED,BRAID-RAW

// A pass for one kind of function is not run on another.
// RUN: braid-opt %s --braid-inline="default-pipeline=affine-loop-tile,canonicalize" | FileCheck %s --check-prefixes=FUNC-FOLDED,BRAID-RAW

// RUN: not braid-opt %s --braid-inline="default-pipeline=no-such-pass" 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: invalid default-pipeline for braid-inline: {{.*}}'no-such-pass'

// RUN: not braid-opt %s --pass-pipeline="builtin.module(func.func(braid-inline))" 2>&1 | FileCheck %s --check-prefix=NO-TABLE
// NO-TABLE: pipelines.mlir:{{.*}} error: braid-inline needs a symbol table, such as a module, but was run on 'func.func'

func.func private @two() -> i32 {
  %0 = arith.constant 2 : i32
  return %0 : i32
}

// FUNC-FOLDED:      func.func @in_func
// FUNC-FOLDED-NEXT:   arith.constant 4
// FUNC-CSE:         func.func @in_func
// FUNC-CSE-NEXT:      arith.constant 2
// FUNC-CSE-NEXT:      arith.addi
// FUNC-RAW:         func.func @in_func
// FUNC-RAW-NEXT:      arith.constant 2
// FUNC-RAW-NEXT:      arith.constant 2
func.func @in_func() -> i32 {
  %0 = call @two() : () -> i32
  %1 = call @two() : () -> i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// BRAID-FOLDED:      braid.func @in_braid
// BRAID-FOLDED-NEXT:   arith.constant 4
// BRAID-CSE:         braid.func @in_braid
// BRAID-CSE-NEXT:      arith.constant 2
// BRAID-CSE-NEXT:      arith.addi
// BRAID-RAW:         braid.func @in_braid
// BRAID-RAW-NEXT:      arith.constant 2
// BRAID-RAW-NEXT:      arith.constant 2
braid.func @in_braid() -> i32 {
  %0 = func.call @two() : () -> i32
  %1 = func.call @two() : () -> i32
  %2 = arith.addi %0, %1 : i32
  braid.return %2 : i32
}
