// RUN: braid-opt %s --braid-plan-memory=arena=argument -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=ARGUMENT
// RUN: braid-run %t --no-pipeline --entry=main_workspace_size | FileCheck %s --check-prefix=SIZE
// RUN: braid-run %t --no-pipeline --stats --arg=3 --arg='dense<0>' 2>&1 | FileCheck %s
// RUN: braid-opt %s --braid-plan-memory=arena=global -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=GLOBAL
// RUN: braid-run %t --no-pipeline --stats --arg=3 2>&1 | FileCheck %s
// RUN: not braid-opt %s --braid-plan-memory=arena=stack 2>&1 | FileCheck %s --check-prefix=WRONG

// SIZE: {{^}}32{{$}}
// CHECK-DAG: {{^}}6{{$}}
// CHECK-DAG: allocations: 0{{$}}
// WRONG: error: arena must be alloc, argument or global, but is 'stack'

!M = memref<4xi32>

// A public function takes a workspace from its callers in the module too.
// ARGUMENT: func.func @inner(%arg0: i32, %arg1: memref<16xi8> {braid.workspace = {alignment = 16 : i64, size = 16 : i64}})
// GLOBAL:   memref.global "private" @inner_arena : memref<16xi8> = uninitialized
func.func @inner(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%m : !M)
  %r = memref.load %m[%c0] : !M
  memref.dealloc %m : !M
  return %r : i32
}

// ARGUMENT: func.func @main(%arg0: i32, %arg1: memref<32xi8> {braid.workspace
// GLOBAL:   memref.global "private" @main_arena : memref<16xi8>
func.func @main(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%m : !M)
  %twice = arith.addi %x, %x : i32
  %a = call @inner(%twice) : (i32) -> i32
  %b = memref.load %m[%c0] : !M
  memref.dealloc %m : !M
  %s = arith.subi %a, %b : i32
  %t = arith.addi %s, %x : i32
  return %t : i32
}

// Each level of a recursion needs memory of its own.
// ARGUMENT-LABEL: func.func @recursive(%arg0: i32) {
// ARGUMENT-NEXT:    memref.alloc
// GLOBAL-LABEL:   func.func @recursive(
// GLOBAL-NEXT:      memref.alloc
func.func @recursive(%x: i32) {
  %m = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%m : !M)
  call @recursive(%x) : (i32) -> ()
  memref.dealloc %m : !M
  return
}
