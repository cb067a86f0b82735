// The temporaries of two branches share memory, and so do their results.

// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=true 2>&1 | FileCheck %s -DANSWER=768
// RUN: braid-run %s --no-pipeline --arg=true | FileCheck %s --check-prefix=BEFORE -DANSWER=768
// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=false 2>&1 | FileCheck %s -DANSWER=1536
// RUN: braid-run %s --no-pipeline --arg=false | FileCheck %s --check-prefix=BEFORE -DANSWER=1536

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

func.func @main(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %r = scf.if %c -> !M {
    %t = memref.alloc() : !M
    %a = memref.alloc() : !M
    linalg.fill ins(%one : i32) outs(%t : !M)
    linalg.fill ins(%two : i32) outs(%a : !M)
    linalg.add ins(%t, %a : !M, !M) outs(%a : !M)
    memref.dealloc %t : !M
    scf.yield %a : !M
  } else {
    %b = memref.alloc() : !M
    linalg.fill ins(%two : i32) outs(%b : !M)
    linalg.add ins(%b, %b : !M, !M) outs(%b : !M)
    scf.yield %b : !M
  }
  %later = memref.alloc() : !M
  %extra = arith.select %c, %one, %two : i32
  linalg.fill ins(%extra : i32) outs(%later : !M)
  scf.if %c {
  } else {
    linalg.add ins(%r, %later : !M, !M) outs(%r : !M)
  }
  %s = call @sum(%r) : (!M) -> i32
  memref.dealloc %later : !M
  memref.dealloc %r : !M
  return %s : i32
}
