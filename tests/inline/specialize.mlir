// RUN: braid-opt %s --braid-inline="max-cost=4 remarks" -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t
// RUN: braid-run %s --no-pipeline --arg=20 | FileCheck %s --check-prefix=RESULT
// RUN: braid-run %t --no-pipeline --arg=20 | FileCheck %s --check-prefix=RESULT
// RESULT:      {{^}}2870{{$}}
// RESULT-NEXT: {{^}}420{{$}}
// RESULT-NEXT: {{^}}120{{$}}

// RUN: braid-opt %s --braid-inline="max-cost=4 specialize=false" | not grep specialized
// RUN: braid-opt %s --braid-inline="max-cost=4 goal=size" | not grep specialized
// RUN: braid-opt %s --braid-inline="max-cost=4 max-growth=1" | not grep specialized

func.func private @square(%x: i64) -> i64 {
  %y = arith.muli %x, %x : i64
  return %y : i64
}

func.func private @double(%x: i64) -> i64 {
  %y = arith.addi %x, %x : i64
  return %y : i64
}

// Each copy calls itself, and has its function inlined.
// CHECK:     func.func @sum(
// CHECK:       call_indirect
// CHECK:     func.func private @[[COPY:sum.specialized[_0-9]*]](
// CHECK-NOT:   call_indirect
// CHECK:       call @[[COPY]](
// CHECK:     func.func private @sum.specialized
// CHECK-NOT:   call_indirect
func.func @sum(%f: (i64) -> i64, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  %r = scf.if %done -> i64 {
    scf.yield %zero : i64
  } else {
    %less = arith.subi %n, %one : i64
    %rest = func.call @sum(%f, %less) : ((i64) -> i64, i64) -> i64
    %term = func.call_indirect %f(%n) : (i64) -> i64
    %all = arith.addi %rest, %term : i64
    scf.yield %all : i64
  }
  return %r : i64
}

// The constant holds for the first level only.
// CHECK:     func.func @factorial(
// CHECK-NOT: @factorial.specialized
func.func @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %done = arith.cmpi sle, %n, %one : i64
  %r = scf.if %done -> i64 {
    scf.yield %one : i64
  } else {
    %less = arith.subi %n, %one : i64
    %rest = func.call @factorial(%less) : (i64) -> i64
    %all = arith.muli %rest, %n : i64
    scf.yield %all : i64
  }
  return %r : i64
}

// REMARK-COUNT-2: remark: specialized call to @sum for its constant arguments, as @sum.specialized
func.func @main(%n: i64) -> (i64, i64, i64) {
  %square = constant @square : (i64) -> i64
  %double = constant @double : (i64) -> i64
  %five = arith.constant 5 : i64
  %a = call @sum(%square, %n) : ((i64) -> i64, i64) -> i64
  %b = call @sum(%double, %n) : ((i64) -> i64, i64) -> i64
  %c = call @factorial(%five) : (i64) -> i64
  return %a, %b, %c : i64, i64, i64
}
