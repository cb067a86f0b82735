// RUN: braid-opt %s --braid-to-llvm --split-input-file | FileCheck %s

// The last use of a handle is given its reference; an unused one has none.
// CHECK-LABEL: llvm.func @moved
// CHECK-NOT: @braidRetain
// CHECK-NOT: @braidRelease
// CHECK: llvm.call @braidTaskStart
// CHECK-NOT: @braidRelease
// CHECK: llvm.return
func.func @moved(%input: !braid.value<i32>) -> !braid.value<i32> {
  %unused, %output = braid.execute (%input as %x: !braid.value<i32>) -> !braid.value<i32> {
    braid.yield %x : i32
  }
  return %output : !braid.value<i32>
}

// A task that never waits is a plain function.
// CHECK: llvm.func internal @moved.task
// CHECK-NOT: coro

// -----

// CHECK-LABEL: llvm.func @waits
func.func @waits(%token: !async.token) {
  %done = async.execute {
    async.await %token : !async.token
    async.yield
  }
  return
}

// CHECK: llvm.func internal @waits.task{{.*}}presplitcoroutine
// CHECK: llvm.call @braidTaskSuspend
// CHECK: llvm.intr.coro.suspend
// CHECK: llvm.call @braidAwait

// -----

// A callee that only asserts hands its error back, and needs no task.
// CHECK-LABEL: llvm.func @asserts
// CHECK: llvm.call @braidExitOnError
func.func @asserts(%holds: i1) {
  cf.assert %holds, "it must hold"
  return
}

func.func @caller(%holds: i1) {
  %done = async.execute {
    func.call @asserts(%holds) : (i1) -> ()
    async.yield
  }
  return
}

// CHECK: llvm.func internal @caller.task
// CHECK-NOT: @braidTaskCreate
// CHECK: llvm.call @asserts.in_task.{{[0-9]+}}(%{{.*}}) : (i1) -> !llvm.ptr
// CHECK: llvm.call @braidTaskFail
