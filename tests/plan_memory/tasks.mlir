// Two tasks may run at once, so each has a place of its own, which its two temporaries share. Once
// they have ended, that memory is free.

// RUN: braid-run %s --no-pipeline --plan-memory --stats --threads=2 2>&1 | FileCheck %s -DANSWER=3328
// RUN: braid-run %s --no-pipeline --threads=2 | FileCheck %s --check-prefix=BEFORE -DANSWER=3328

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

func.func private @twice(%x: i32) -> i32 {
  %a = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%a : !M)
  %s = call @sum(%a) : (!M) -> i32
  memref.dealloc %a : !M
  %b = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%b : !M)
  %t = call @sum(%b) : (!M) -> i32
  memref.dealloc %b : !M
  %r = arith.addi %s, %t : i32
  return %r : i32
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %seven = arith.constant 7 : i32
  %t1, %v1 = async.execute -> !async.value<i32> {
    %s = func.call @twice(%one) : (i32) -> i32
    async.yield %s : i32
  }
  %t2, %v2 = async.execute -> !async.value<i32> {
    %s = func.call @twice(%two) : (i32) -> i32
    async.yield %s : i32
  }
  %s1 = async.await %v1 : !async.value<i32>
  %s2 = async.await %v2 : !async.value<i32>
  %c = memref.alloc() : !M
  linalg.fill ins(%seven : i32) outs(%c : !M)
  %s3 = call @sum(%c) : (!M) -> i32
  memref.dealloc %c : !M
  %s = arith.addi %s1, %s2 : i32
  %r = arith.addi %s, %s3 : i32
  return %r : i32
}
