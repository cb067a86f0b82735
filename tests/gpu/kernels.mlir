// RUN: braid-opt %s --braid-gpu-async=lowering=braid | FileCheck %s

!buffer = memref<8xi32>

module attributes {gpu.container_module} {

gpu.module @kernels {
  memref.global @total : memref<i32>
  gpu.func @copy(%to: !buffer, %from: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    gpu.barrier
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }
  gpu.func @publish(%v: i32) kernel {
    %total = memref.get_global @total : memref<i32>
    memref.store %v, %total[] : memref<i32>
    gpu.return
  }
}
gpu.binary @compiled [#gpu.object<#nvvm.target, "">]

// CHECK-LABEL: func @body_shows_reads
// CHECK: %[[S:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[A:.*]] = gpu.launch_func async [%[[S]]]
// CHECK-NEXT: %[[T:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[B:.*]] = gpu.launch_func async [%[[T]]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: gpu.wait [%[[B]]]
// CHECK-NEXT: memref.store
// CHECK-NEXT: gpu.wait [%[[A]]]
func.func @body_shows_reads(%x: !buffer, %n: index) {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  gpu.launch_func @kernels::@copy blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !buffer, %x : !buffer)
  gpu.launch_func @kernels::@copy blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%b : !buffer, %x : !buffer)
  %v = memref.load %x[%n] : !buffer
  memref.store %v, %b[%n] : !buffer
  return
}

// CHECK-LABEL: func @hidden_memory_keeps_order
// CHECK: %[[A:.*]] = gpu.launch_func async
// CHECK-NEXT: %[[B:.*]] = gpu.launch_func async [%[[A]]]
// CHECK-NEXT: %[[C:.*]] = gpu.launch_func async [%[[B]]]
// CHECK-NEXT: memref.store
// CHECK-NEXT: gpu.wait [%[[C]]]
// CHECK-NEXT: memref.load
func.func @hidden_memory_keeps_order(%v: i32, %n: index) -> i32 {
  %a = memref.alloc() : !buffer
  %private = memref.alloc() : !buffer
  gpu.launch_func @kernels::@publish blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%v : i32)
  gpu.launch_func @kernels::@publish blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%v : i32)
  gpu.launch_func @compiled::@any blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !buffer)
  memref.store %v, %private[%n] : !buffer
  %r = memref.load %a[%n] : !buffer
  return %r : i32
}

// CHECK-LABEL: func @inline_body
// CHECK: %[[A:.*]] = gpu.memset async
// CHECK-NEXT: %[[B:.*]] = gpu.launch async [%[[A]]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.store
// CHECK: }
// CHECK-NEXT: gpu.wait [%[[B]]]
// CHECK-NEXT: memref.load
func.func @inline_body(%v: i32, %n: index) -> i32 {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  gpu.memset %a, %v : !buffer, i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %x = memref.load %a[%tx] : !buffer
    memref.store %x, %b[%tx] : !buffer
    gpu.terminator
  }
  %r = memref.load %b[%n] : !buffer
  return %r : i32
}

}
