// A buffer that a GPU op reads is neither freed nor written until the host has waited for the op.

// RUN: braid-opt %s --braid-bufferize | FileCheck %s --implicit-check-not=memref.dealloc \
// RUN:   --implicit-check-not=memref.copy --implicit-check-not='gpu.wait ['

!T = tensor<64xf32>
!M = memref<64xf32>

// CHECK-LABEL: @launch(
// CHECK:         %[[T:.*]] = memref.alloc
// CHECK:         memref.load %[[T]]
// CHECK:         gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @launch(%out: !M, %v: f32, %n: index) {
  %t = tensor.splat %v : !T
  %start = gpu.wait async
  %done = gpu.launch async [%start] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %x = tensor.extract %t[%tx] : !T
    memref.store %x, %out[%tx] : !M
    gpu.terminator
  }
  gpu.wait [%done]
  return
}

// CHECK-LABEL: @upload(
// CHECK:         gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK-NEXT:    gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @upload(%device: !M, %v: f32) {
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %host : !M, !M
  gpu.wait [%done]
  return
}

// CHECK-LABEL: @updated_before_wait(
// CHECK:         gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK:         memref.copy %[[T]], %[[COPY:.*]] :
// CHECK-NEXT:    memref.store %arg1, %[[COPY]]
// CHECK-NEXT:    memref.dealloc %[[COPY]]
// CHECK-NEXT:    gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @updated_before_wait(%device: !M, %v: f32, %i: index) {
  %e = tensor.empty() : !T
  %t = tensor.insert %v into %e[%i] : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %host : !M, !M
  %u = tensor.insert %v into %t[%i] : !T
  gpu.wait [%done]
  return
}

// CHECK-LABEL: @joined(
// CHECK:         gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK:         gpu.wait [
// CHECK-NEXT:    gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @joined(%device: !M, %v: f32) {
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %left = gpu.wait async
  %right = gpu.wait async
  %unrelated = gpu.wait async
  %done = gpu.memcpy async [%left] %device, %host : !M, !M
  %both = gpu.wait async [%done, %right]
  gpu.wait [%unrelated]
  gpu.wait [%both]
  return
}

// CHECK-LABEL: @carried_by_loop(
// CHECK:         scf.for
// CHECK:           gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK:         }
// CHECK-NEXT:    gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @carried_by_loop(%device: !M, %v: f32, %n: index) {
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%before = %start) -> !gpu.async.token {
    %done = gpu.memcpy async [%before] %device, %host : !M, !M
    scf.yield %done : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// CHECK-LABEL: @yielded_by_branch(
// CHECK:           gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK:         gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[T]]
func.func @yielded_by_branch(%device: !M, %v: f32, %c: i1) {
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %last = scf.if %c -> !gpu.async.token {
    %done = gpu.memcpy async [%start] %device, %host : !M, !M
    scf.yield %done : !gpu.async.token
  } else {
    scf.yield %start : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// The next iteration fills the same buffer, so this one has to wait.
// CHECK-LABEL: @made_in_loop(
// CHECK:         scf.for
// CHECK:           %[[DONE:.*]] = gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK-NEXT:      %[[FORK:.*]] = gpu.wait async [%[[DONE]]]
// CHECK-NEXT:      gpu.wait [%[[FORK]]]
// CHECK-NEXT:      scf.yield %[[DONE]]
// CHECK:         memref.dealloc %[[T]]
// CHECK-NEXT:    gpu.wait [
func.func @made_in_loop(%device: !M, %v: f32, %n: index) {
  %start = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%before = %start) -> !gpu.async.token {
    %t = tensor.splat %v : !T
    %host = bufferization.to_buffer %t read_only : !T to !M
    %done = gpu.memcpy async [%before] %device, %host : !M, !M
    scf.yield %done : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// CHECK-LABEL: @token_is_returned(
// CHECK:         %[[DONE:.*]] = gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK-NEXT:    %[[FORK:.*]] = gpu.wait async [%[[DONE]]]
// CHECK-NEXT:    gpu.wait [%[[FORK]]]
// CHECK-NEXT:    memref.dealloc %[[T]]
// CHECK-NEXT:    return %[[DONE]]
func.func @token_is_returned(%device: !M, %v: f32) -> !gpu.async.token {
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %host : !M, !M
  return %done : !gpu.async.token
}

// The program's own allocation is freed only if the program waits.
// CHECK-LABEL: @own_allocations(
// CHECK:         gpu.memcpy async [%{{.*}}] %arg0, %[[FIRST:.*]] :
// CHECK-NEXT:    gpu.wait [
// CHECK-NEXT:    memref.dealloc %[[FIRST]]
func.func @own_allocations(%device: !M) -> !gpu.async.token {
  %first = memref.alloc() : !M
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %first : !M, !M
  gpu.wait [%done]
  %second = memref.alloc() : !M
  %again = gpu.wait async
  %pending = gpu.memcpy async [%again] %device, %second : !M, !M
  return %pending : !gpu.async.token
}

// No token is poison, which the lowering would record an event on.
// CHECK-LABEL: @loop_of_blocks(
// CHECK-NOT:     ub.poison : !gpu.async.token
// CHECK:         %[[DONE:.*]] = gpu.memcpy async [%{{.*}}] %arg0, %[[T:.*]] :
// CHECK-NEXT:    %[[FORK:.*]] = gpu.wait async [%[[DONE]]]
// CHECK-NEXT:    gpu.wait [%[[FORK]]]
// CHECK-NEXT:    memref.dealloc %[[T]]
// CHECK:         gpu.wait [
func.func @loop_of_blocks(%device: !M, %v: f32, %c: i1) {
  %start = gpu.wait async
  cf.br ^head(%start : !gpu.async.token)
^head(%before: !gpu.async.token):
  cf.cond_br %c, ^body, ^exit
^body:
  %t = tensor.splat %v : !T
  %host = bufferization.to_buffer %t read_only : !T to !M
  %done = gpu.memcpy async [%before] %device, %host : !M, !M
  cf.br ^head(%done : !gpu.async.token)
^exit:
  gpu.wait [%before]
  return
}

module @with_kernel attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @read(%m: !M) kernel {
      gpu.return
    }
  }

  // Nothing shows when a launch on the program's own stream is complete.
  // CHECK-LABEL: @own_stream(
  // CHECK:         memref.alloc
  // CHECK:         gpu.launch_func
  func.func @own_stream(%stream: !llvm.ptr, %n: index) {
    %m = memref.alloc() : !M
    gpu.launch_func <%stream : !llvm.ptr> @kernels::@read blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : !M)
    return
  }
}
