// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s --implicit-check-not=call < %t
// RUN: braid-run %s | FileCheck %s --check-prefix=OUT
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

// RUN: braid-opt %s --convert-to-braid --braid-inline -o %t
// RUN: FileCheck %s --implicit-check-not=call < %t
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

func.func private @step(%x: i64) -> i64 {
  %one = arith.constant 1 : i64
  %odd = arith.trunci %x : i64 to i1
  cf.cond_br %odd, ^up, ^down
^up:
  %twice = arith.shli %x, %one : i64
  %thrice = arith.addi %twice, %x : i64
  %raised = arith.addi %thrice, %one : i64
  return %raised : i64
^down:
  %half = arith.shrui %x, %one : i64
  return %half : i64
}

func.func private @successor(%x: i64) -> i64 {
  %one = arith.constant 1 : i64
  %next = arith.addi %x, %one : i64
  return %next : i64
}

// A function takes the blocks as they are.
// CHECK-LABEL: func @in_function
// CHECK-NOT: scf.execute_region
// CHECK-COUNT-2: cf.cond_br
func.func @in_function(%x: i64) -> i64 {
  %0 = call @step(%x) : (i64) -> i64
  %1 = call @step(%0) : (i64) -> i64
  %2 = arith.addi %1, %x : i64
  return %2 : i64
}

// Only the callee with several blocks is wrapped.
// CHECK-LABEL: func @in_loop
// CHECK: scf.execute_region
// CHECK: cf.cond_br
// CHECK-NOT: scf.execute_region
// CHECK: func @main
func.func @in_loop(%start: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end:2 = scf.while (%x = %start, %n = %zero) : (i64, i64) -> (i64, i64) {
    %go = arith.cmpi ne, %x, %one : i64
    scf.condition(%go) %x, %n : i64, i64
  } do {
  ^bb0(%x: i64, %n: i64):
    %next = func.call @step(%x) : (i64) -> i64
    %count = func.call @successor(%n) : (i64) -> i64
    scf.yield %next, %count : i64, i64
  }
  return %end#1 : i64
}

// OUT: 68
// OUT-NEXT: 111
func.func @main() {
  %n = arith.constant 27 : i64
  %0 = call @in_function(%n) : (i64) -> i64
  vector.print %0 : i64
  %1 = call @in_loop(%n) : (i64) -> i64
  vector.print %1 : i64
  return
}
