// RUN: braid-opt %s --braid-optimize | FileCheck %s

!V = tensor<16xi32>

// RUN: same-output %s --entry=invariant --arg='dense<3>' --arg=2 | FileCheck %s --check-prefix=TWICE
// TWICE: dense<[21, 21,
// CHECK-LABEL: @invariant
// CHECK: linalg.mul
// CHECK: scf.for
// CHECK-NEXT: linalg.add
func.func @invariant(%v: !V, %n: index) -> !V {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %v) -> !V {
    %empty = tensor.empty() : !V
    %squares = linalg.mul ins(%v, %v : !V, !V) outs(%empty : !V) -> !V
    %next = linalg.add ins(%sum, %squares : !V, !V) outs(%sum : !V) -> !V
    scf.yield %next : !V
  }
  return %r : !V
}

// A loop that never runs must not divide by zero.
// RUN: same-output %s --entry=may_trap --arg='dense<0>' --arg=0 | FileCheck %s --check-prefix=NEVER
// NEVER: dense<[0, 0,
// CHECK-LABEL: @may_trap
// CHECK: scf.for
// CHECK: arith.remsi
func.func @may_trap(%v: !V, %n: index) -> !V {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sevens = arith.constant dense<7> : !V
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %v) -> !V {
    %rest = arith.remsi %sevens, %v : !V
    %next = arith.addi %sum, %rest : !V
    scf.yield %next : !V
  }
  return %r : !V
}

// Outside the loop, the squares would have to be copied for each update.
// CHECK-LABEL: @updated
// CHECK: scf.for
// CHECK: linalg.mul
func.func @updated(%v: !V, %n: index, %x: i32) -> !V {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%last = %v) -> !V {
    %empty = tensor.empty() : !V
    %squares = linalg.mul ins(%v, %v : !V, !V) outs(%empty : !V) -> !V
    %next = tensor.insert %x into %squares[%i] : !V
    scf.yield %next : !V
  }
  return %r : !V
}

// RUN: same-output %s --entry=counter --arg=100 | FileCheck %s --check-prefix=COUNT
// COUNT: 128
// CHECK-LABEL: @counter
// CHECK: scf.while {{.*}} : (i32) -> i32
// CHECK-NOT: tensor
// CHECK: return
func.func @counter(%limit: i32) -> i32 {
  %one = arith.constant dense<1> : tensor<i32>
  %r = scf.while (%x = %one) : (tensor<i32>) -> tensor<i32> {
    %now = tensor.extract %x[] : tensor<i32>
    %more = arith.cmpi slt, %now, %limit : i32
    scf.condition(%more) %x : tensor<i32>
  } do {
  ^bb0(%x: tensor<i32>):
    %twice = arith.addi %x, %x : tensor<i32>
    scf.yield %twice : tensor<i32>
  }
  %last = tensor.extract %r[] : tensor<i32>
  return %last : i32
}
