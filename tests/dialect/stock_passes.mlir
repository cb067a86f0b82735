// RUN: braid-opt %s --sccp --canonicalize --cse --loop-invariant-code-motion --control-flow-sink --symbol-dce | FileCheck %s
// RUN: braid-opt %s --inline | FileCheck %s --check-prefix=INLINE

// CHECK-NOT: @unreferenced
braid.func private @unreferenced() {
  braid.return
}

// Equal tasks with effects both stay, awaited or not, and so does the second load.
// CHECK-LABEL: @effects
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    braid.execute
// CHECK-NEXT:      memref.store
// CHECK:         %[[T:.*]] = braid.execute
// CHECK-NEXT:      memref.store
// CHECK:         braid.await %[[T]]
// CHECK-NEXT:    memref.load
braid.func @effects(%cell: memref<i32>, %x: i32) -> (i32, i32) {
  %before = memref.load %cell[] : memref<i32>
  %unawaited = braid.execute {
    memref.store %x, %cell[] : memref<i32>
  }
  %done = braid.execute {
    memref.store %x, %cell[] : memref<i32>
  }
  braid.await %done : !braid.token
  %after = memref.load %cell[] : memref<i32>
  braid.return %before, %after : i32, i32
}

// The await alone makes another task's writes visible.
// CHECK-LABEL: @await_is_a_barrier
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    braid.await
// CHECK-NEXT:    memref.load
braid.func @await_is_a_barrier(%cell: memref<i32>, %v: !braid.value<i32>) -> (i32, i32) {
  %before = memref.load %cell[] : memref<i32>
  %unused = braid.await %v : !braid.value<i32>
  %after = memref.load %cell[] : memref<i32>
  braid.return %before, %after : i32, i32
}

// CHECK-LABEL: @dead_task
// CHECK-NEXT:    braid.return
braid.func @dead_task(%x: i32) {
  %t, %v = braid.execute -> !braid.value<i32> {
    %y = arith.muli %x, %x : i32
    braid.yield %y : i32
  }
  braid.return
}

// A constant payload does not make the task's effects or its await go away.
// CHECK-LABEL: @constant_payload
// CHECK:         braid.execute
// CHECK-NEXT:      memref.store
// CHECK:         braid.await
braid.func @constant_payload(%cell: memref<i32>) -> i32 {
  %t, %v = braid.execute -> !braid.value<i32> {
    %one = arith.constant 1 : i32
    memref.store %one, %cell[] : memref<i32>
    braid.yield %one : i32
  }
  %x = braid.await %v : !braid.value<i32>
  braid.return %x : i32
}

braid.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  braid.return %y : i32
}

// A constant goes through the call and round the loop, and the square moves out.
// CHECK-LABEL: @loop
// CHECK:         %[[ZERO:.*]] = arith.constant 0 : i32
// CHECK:         arith.muli %arg0, %arg0
// CHECK-NEXT:    braid.while
// CHECK:         braid.return %[[ZERO]]
// INLINE-LABEL: @loop
// INLINE-NOT:    braid.call
braid.func @loop(%n: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %r:2 = braid.while (%z = %zero, %i = %n) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi sgt, %i, %zero : i32
    braid.condition(%more) %z, %i : i32, i32
  } do {
  ^bb0(%z: i32, %i: i32):
    %still_zero = braid.call @double(%z) : (i32) -> i32
    %square = arith.muli %n, %n : i32
    %next = arith.subi %i, %square : i32
    braid.yield %still_zero, %next : i32, i32
  }
  braid.return %r#0, %r#1 : i32, i32
}
