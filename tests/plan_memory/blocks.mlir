// A buffer from before a loop of blocks lives through all of it, whichever block uses it.

// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=3 2>&1 | FileCheck %s -DANSWER=2304
// RUN: braid-run %s --no-pipeline --arg=3 | FileCheck %s --check-prefix=BEFORE -DANSWER=2304

// BEFORE: {{^}}[[ANSWER]]{{$}}
// CHECK-DAG: {{^}}[[ANSWER]]{{$}}
// CHECK-DAG: allocations: 1{{$}}
// CHECK-DAG: frees: 1{{$}}
// CHECK-DAG: peak bytes: 2048{{$}}

!M = memref<256xi32>

func.func private @sum(%m: !M) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to 256 iter_args(%s = %zero) -> i32 {
    %x = affine.load %m[%i] : !M
    %next = arith.addi %s, %x : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

func.func @main(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %kept = memref.alloc() : !M
  linalg.fill ins(%one : i32) outs(%kept : !M)
  cf.br ^head(%zero, %zero : i32, i32)
^head(%i: i32, %total: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^first, ^exit
^first:
  %s = call @sum(%kept) : (!M) -> i32
  cf.br ^second
^second:
  %t = memref.alloc() : !M
  linalg.fill ins(%two : i32) outs(%t : !M)
  %u = call @sum(%t) : (!M) -> i32
  memref.dealloc %t : !M
  %both = arith.addi %s, %u : i32
  %next = arith.addi %total, %both : i32
  %j = arith.addi %i, %one : i32
  cf.br ^head(%j, %next : i32, i32)
^exit:
  memref.dealloc %kept : !M
  return %total : i32
}
