// An allocation that a loop carries takes turns among several places. Here a callee makes it, and
// the loop keeps the last two: Fibonacci's numbers.

// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=0 2>&1 | FileCheck %s -DANSWER=256
// RUN: braid-run %s --no-pipeline --arg=0 | FileCheck %s --check-prefix=BEFORE -DANSWER=256
// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=1 2>&1 | FileCheck %s -DANSWER=512
// RUN: braid-run %s --no-pipeline --arg=1 | FileCheck %s --check-prefix=BEFORE -DANSWER=512
// RUN: braid-run %s --no-pipeline --plan-memory --stats --arg=10 2>&1 | FileCheck %s -DANSWER=36864
// RUN: braid-run %s --no-pipeline --arg=10 | FileCheck %s --check-prefix=BEFORE -DANSWER=36864

// BEFORE: {{^}}[[ANSWER]]{{$}}
// CHECK-DAG: {{^}}[[ANSWER]]{{$}}
// CHECK-DAG: allocations: 1{{$}}
// CHECK-DAG: frees: 1{{$}}
// CHECK-DAG: peak bytes: 5120{{$}}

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

func.func private @add(%a: !M, %b: !M) -> !M {
  %r = memref.alloc() : !M
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%r : !M)
  linalg.add ins(%a, %b : !M, !M) outs(%r : !M)
  return %r : !M
}

func.func @main(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  linalg.fill ins(%one : i32) outs(%a : !M)
  linalg.fill ins(%one : i32) outs(%b : !M)
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!M, !M) {
    %z = func.call @add(%x, %y) : (!M, !M) -> !M
    memref.dealloc %x : !M
    scf.yield %y, %z : !M, !M
  }
  %s = call @sum(%r#1) : (!M) -> i32
  memref.dealloc %r#0 : !M
  memref.dealloc %r#1 : !M
  return %s : i32
}
