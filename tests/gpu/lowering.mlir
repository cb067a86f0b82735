// RUN: braid-opt %s --braid-lower-gpu-tokens \
// RUN:   | FileCheck %s --implicit-check-not='gpu.' --implicit-check-not='llvm.call'

// CHECK-LABEL: func @synchronous
// CHECK: %[[S:.*]] = llvm.call @mgpuStreamCreate()
// CHECK: llvm.call @mgpuMemset32({{.*}}, %[[S]])
// CHECK: llvm.call @mgpuStreamSynchronize(%[[S]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[S]])
func.func @synchronous(%a: memref<8xi32>, %v: i32) {
  gpu.memset %a, %v : memref<8xi32>, i32
  return
}

// CHECK-LABEL: func @join(%arg0: !llvm.ptr, %arg1: !llvm.ptr) -> !llvm.ptr
// CHECK: %[[E:.*]] = llvm.call @mgpuEventCreate()
// CHECK: llvm.call @mgpuEventRecord(%[[E]], %arg1)
// CHECK: llvm.call @mgpuStreamWaitEvent(%arg0, %[[E]])
// CHECK: llvm.call @mgpuEventDestroy(%[[E]])
// CHECK: llvm.call @mgpuStreamDestroy(%arg1)
// CHECK: return %arg0
func.func @join(%s: !gpu.async.token, %t: !gpu.async.token) -> !gpu.async.token {
  %both = gpu.wait async [%s, %t]
  return %both : !gpu.async.token
}

// One stream passes through the task, the loop and the branch.
// CHECK-LABEL: func @no_new_streams
// CHECK: braid.execute -> !braid.value<!llvm.ptr>
// CHECK-NEXT: braid.yield %arg0
// CHECK: %[[R:.*]] = scf.for {{.*}} -> (!llvm.ptr)
// CHECK: llvm.call @mgpuMemset32
// CHECK: llvm.call @mgpuStreamSynchronize(%[[R]])
// CHECK: llvm.call @mgpuStreamDestroy(%[[R]])
func.func @no_new_streams(%s: !gpu.async.token, %a: memref<8xi32>, %v: i32, %n: index, %flag: i1) {
  %done, %value = braid.execute -> !braid.value<!gpu.async.token> {
    braid.yield %s : !gpu.async.token
  }
  %t = braid.await %value : !braid.value<!gpu.async.token>
  %r = scf.for %i = %n to %n step %n iter_args(%in = %t) -> !gpu.async.token {
    %out = scf.if %flag -> !gpu.async.token {
      %u = gpu.memset async [%in] %a, %v : memref<8xi32>, i32
      scf.yield %u : !gpu.async.token
    } else {
      scf.yield %in : !gpu.async.token
    }
    scf.yield %out : !gpu.async.token
  }
  gpu.wait [%r]
  return
}

// CHECK-LABEL: func private @declared(!llvm.ptr) -> !async.value<!llvm.ptr>
func.func private @declared(!gpu.async.token) -> !async.value<!gpu.async.token>
