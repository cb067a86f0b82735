// A loop of 100 iterations blocks the host once.

// RUN: braid-opt %s --braid-gpu-async=lowering=braid -o %t
// RUN: braid-run %t --shared-libs=%mock --entry=counted 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: braid-run %t --shared-libs=%mock --entry=branching 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: braid-run %t --shared-libs=%mock --entry=blocks 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: braid-run %t --shared-libs=%mock --entry=kernels 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: braid-run %t --shared-libs=%mock --entry=tasks 2>&1 | FileCheck %s --check-prefixes=CHECK,MANY
// RUN: braid-run %s --shared-libs=%mock --entry=counted 2>&1 | FileCheck %s --check-prefixes=CHECK,SYNC

// CHECK: {{^}}99
// ONE-NEXT: streams=1 host_waits=1{{$}}
// MANY-NEXT: host_waits=1{{$}}
// SYNC-NEXT: host_waits=100{{$}}

!buffer = memref<1xi32>

module attributes {gpu.container_module} {

func.func @counted() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %a = memref.alloca() : !buffer
  scf.for %i = %c0 to %c100 step %c1 : i32 {
    gpu.memset %a, %i : !buffer, i32
  }
  %r = affine.load %a[0] : !buffer
  return %r : i32
}

func.func @branching() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %a = memref.alloca() : !buffer
  %last = braid.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %c100 : i32
    braid.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %odd = arith.trunci %i : i32 to i1
    scf.if %odd {
      gpu.memset %a, %i : !buffer, i32
    }
    %next = arith.addi %i, %c1 : i32
    braid.yield %next : i32
  }
  %r = affine.load %a[0] : !buffer
  return %r : i32
}

func.func @blocks() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %a = memref.alloca() : !buffer
  cf.br ^loop(%c0 : i32)
^loop(%i: i32):
  gpu.memset %a, %i : !buffer, i32
  %next = arith.addi %i, %c1 : i32
  %more = arith.cmpi slt, %next, %c100 : i32
  cf.cond_br %more, ^loop(%next : i32), ^end
^end:
  %r = affine.load %a[0] : !buffer
  return %r : i32
}

gpu.binary @mock [#gpu.object<#nvvm.target, "">]

func.func @kernels() -> i32 {
  %c1 = arith.constant 1 : index
  %start = arith.constant -1 : i32
  %a = memref.alloca() : !buffer
  gpu.memset %a, %start : !buffer, i32
  affine.for %i = 0 to 100 {
    gpu.launch_func @mock::@increment blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : !buffer)
  }
  %r = affine.load %a[0] : !buffer
  return %r : i32
}

func.func @tasks() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %a = memref.alloca() : !buffer
  %b = memref.alloca() : !buffer
  scf.for %i = %c0 to %c100 step %c1 : i32 {
    %filled = braid.execute {
      gpu.memset %a, %i : !buffer, i32
    }
    %copied = braid.execute [%filled] {
      gpu.memcpy %b, %a : !buffer, !buffer
    }
    braid.await %copied : !braid.token
  }
  %r = affine.load %b[0] : !buffer
  return %r : i32
}

}
