// The mock must notice each fault that the other tests rely on it to notice.

// RUN: braid-run %s --shared-libs=%mock --entry=stale | FileCheck %s --check-prefix=STALE
// RUN: not braid-run %s --shared-libs=%mock --entry=race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not braid-run %s --shared-libs=%mock --entry=unwaited 2>&1 | FileCheck %s --check-prefix=UNWAITED
// RUN: not braid-run %s --shared-libs=%mock --entry=leak 2>&1 | FileCheck %s --check-prefix=LEAK
// RUN: not braid-run %s --shared-libs=%mock --entry=dead 2>&1 | FileCheck %s --check-prefix=DEAD
// RUN: not braid-run %s --shared-libs=%mock --entry=event_as_stream 2>&1 | FileCheck %s --check-prefix=EVENT
// RUN: not braid-run %s --shared-libs=%mock --entry=stream_as_event 2>&1 | FileCheck %s --check-prefix=STREAM

llvm.func @mgpuStreamCreate() -> !llvm.ptr
llvm.func @mgpuStreamSynchronize(!llvm.ptr)
llvm.func @mgpuEventCreate() -> !llvm.ptr
llvm.func @mgpuEventSynchronize(!llvm.ptr)
llvm.func @mgpuEventDestroy(!llvm.ptr)

// STALE: 7
func.func @stale() -> i32 {
  %old = arith.constant 7 : i32
  %new = arith.constant 8 : i32
  %a = memref.alloca() : memref<1xi32>
  affine.store %old, %a[0] : memref<1xi32>
  %t = gpu.memset async %a, %new : memref<1xi32>, i32
  %r = affine.load %a[0] : memref<1xi32>
  gpu.wait [%t]
  return %r : i32
}

// RACE: mgpuMemset32: races with work on another stream
func.func @race() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : memref<1xi32>
  %s = gpu.memset async %a, %v : memref<1xi32>, i32
  %t = gpu.memset async %a, %v : memref<1xi32>, i32
  gpu.wait [%s, %t]
  return
}

// UNWAITED: some work was never waited for
func.func @unwaited() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : memref<1xi32>
  %t = gpu.memset async %a, %v : memref<1xi32>, i32
  return
}

// LEAK: a stream leaked
func.func @leak() {
  %stream = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
  return
}

// DEAD: mgpuEventSynchronize: dead event
func.func @dead() {
  %event = llvm.call @mgpuEventCreate() : () -> !llvm.ptr
  llvm.call @mgpuEventDestroy(%event) : (!llvm.ptr) -> ()
  llvm.call @mgpuEventSynchronize(%event) : (!llvm.ptr) -> ()
  return
}

// EVENT: event used as a stream
func.func @event_as_stream() {
  %event = llvm.call @mgpuEventCreate() : () -> !llvm.ptr
  llvm.call @mgpuStreamSynchronize(%event) : (!llvm.ptr) -> ()
  return
}

// STREAM: stream used as an event
func.func @stream_as_event() {
  %stream = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
  llvm.call @mgpuEventSynchronize(%stream) : (!llvm.ptr) -> ()
  return
}
