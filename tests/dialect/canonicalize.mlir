// RUN: braid-opt %s --canonicalize | FileCheck %s
// RUN: braid-run %s --no-pipeline | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s --canonicalize | braid-run - --no-pipeline | FileCheck %s --check-prefix=OUT --match-full-lines

// A value that only feeds itself is unused too.
// CHECK-LABEL: @unused
// CHECK:         braid.while (%{{[^,]*}}) : (i32) -> i32 {
// CHECK-NOT:     arith.muli
// CHECK:         } attributes {app.tag}
braid.func @unused(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r:2 = braid.while (%dead = %n, %i = %one) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %i, %n : i32
    braid.condition(%more) %dead, %i : i32, i32
  } do {
  ^bb0(%dead: i32, %i: i32):
    %product = arith.muli %dead, %i : i32
    %next = arith.addi %i, %i : i32
    braid.yield %product, %next : i32, i32
  } attributes {app.tag}
  braid.return %r#1 : i32
}

// CHECK-LABEL: @invariant(
// CHECK-SAME:      %[[N:.*]]: i32, %[[STEP:.*]]: i32)
// CHECK:         %[[R:.*]] = braid.while (%{{[^,]*}}) : (i32) -> i32 {
// CHECK:           arith.addi %{{.*}}, %[[STEP]]
// CHECK:         braid.return %[[R]], %[[STEP]]
braid.func @invariant(%n: i32, %step: i32) -> (i32, i32) {
  %r:2 = braid.while (%s = %step, %i = %step) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %i, %n : i32
    braid.condition(%more) %i, %s : i32, i32
  } do {
  ^bb0(%i: i32, %s: i32):
    %next = arith.addi %i, %s : i32
    braid.yield %s, %next : i32, i32
  }
  braid.return %r#0, %r#1 : i32, i32
}

// Neither value is invariant, though both come back unchanged.
// CHECK-LABEL: @swapped
// CHECK:         : (i32, i32) -> (i32, i32) {
braid.func @swapped(%x: i32, %y: i32) -> i32 {
  %r:2 = braid.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %a, %b : i32
    braid.condition(%more) %a, %b : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    braid.yield %b, %a : i32, i32
  }
  braid.return %r#0 : i32
}

// The first region still runs once.
// CHECK-LABEL: @never_runs
// CHECK-NOT:     braid.while
// CHECK:         vector.print %arg0
// CHECK-NEXT:    braid.return %arg0
braid.func @never_runs(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %r:2 = braid.while (%i = %five, %v = %x) : (i32, i32) -> (i32, i32) {
    vector.print %v : i32
    %twice = arith.addi %i, %i : i32
    %more = arith.cmpi slt, %twice, %five : i32
    braid.condition(%more) %i, %v : i32, i32
  } do {
  ^bb0(%i: i32, %v: i32):
    braid.yield %v, %i : i32, i32
  }
  braid.return %r#1 : i32
}

// CHECK-LABEL: @unused_task_result
// CHECK:         braid.execute -> !braid.value<i32> attributes {app.tag} {
// CHECK-NEXT:      braid.yield %arg0 : i32
braid.func @unused_task_result(%x: i32) -> i32 {
  %t, %v:2 = braid.execute -> (!braid.value<f32>, !braid.value<i32>) attributes {app.tag} {
    %f = arith.sitofp %x : i32 to f32
    braid.yield %f, %x : f32, i32
  }
  %y = braid.await %v#1 : !braid.value<i32>
  braid.return %y : i32
}

// OUT:      3
// OUT-NEXT: 16
// OUT-NEXT: 12
// OUT-NEXT: 3
// OUT-NEXT: 10
// OUT-NEXT: 3
// OUT-NEXT: 10
braid.func @main() -> (i32, i32, i32, i32, i32, i32) {
  %three = arith.constant 3 : i32
  %ten = arith.constant 10 : i32
  %a = braid.call @unused(%ten) : (i32) -> i32
  %b:2 = braid.call @invariant(%ten, %three) : (i32, i32) -> (i32, i32)
  %c = braid.call @swapped(%three, %ten) : (i32, i32) -> i32
  %d = braid.call @never_runs(%three) : (i32) -> i32
  %e = braid.call @unused_task_result(%ten) : (i32) -> i32
  braid.return %a, %b#0, %b#1, %c, %d, %e : i32, i32, i32, i32, i32, i32
}
