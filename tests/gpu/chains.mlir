// RUN: braid-opt %s --braid-gpu-async=lowering=braid --allow-unregistered-dialect | FileCheck %s
// RUN: braid-opt %s --allow-unregistered-dialect \
// RUN:   --pass-pipeline='builtin.module(func.func(braid-gpu-async{lowering=braid}))' | FileCheck %s

!buffer = memref<8xi32>

// CHECK-LABEL: func @one_chain_for_each_buffer
// CHECK-NEXT: %[[S:.*]] = gpu.wait async
// CHECK-NEXT: %[[A:.*]], %[[A0:.*]] = gpu.alloc async [%[[S]]]
// CHECK-NEXT: %[[T:.*]] = gpu.wait async
// CHECK-NEXT: %[[B:.*]], %[[B0:.*]] = gpu.alloc async [%[[T]]]
// CHECK-NEXT: %[[A1:.*]] = gpu.memset async [%[[A0]]] %[[A]], {{.*}} {app.tag}
// CHECK-NEXT: %[[B1:.*]] = gpu.memset async [%[[B0]]] %[[B]],
// CHECK-NEXT: %[[JOIN:.*]] = gpu.wait async [%[[A1]], %[[B1]]]
// CHECK-NEXT: %[[COPY:.*]] = gpu.memcpy async [%[[JOIN]]]
// CHECK-NEXT: gpu.wait [%[[COPY]]]
// CHECK-NEXT: return
func.func @one_chain_for_each_buffer(%v: i32) -> !buffer {
  %a = gpu.alloc () : !buffer
  %b = gpu.alloc () : !buffer
  gpu.memset %a, %v : !buffer, i32 {app.tag}
  gpu.memset %b, %v : !buffer, i32
  gpu.memcpy %a, %b : !buffer, !buffer
  return %a : !buffer
}

// CHECK-LABEL: func @readers_are_independent
// CHECK: %[[S:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[A:.*]] = gpu.memcpy async [%[[S]]]
// CHECK-NEXT: %[[T:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[B:.*]] = gpu.memcpy async [%[[T]]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: gpu.wait [%[[A]], %[[B]]]
// CHECK-NEXT: memref.store
// CHECK-NEXT: return
func.func @readers_are_independent(%x: !buffer, %y: !buffer, %i: index) {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  gpu.memcpy %a, %x : !buffer, !buffer
  gpu.memcpy %b, %x : !buffer, !buffer
  %v = memref.load %x[%i] : !buffer
  memref.store %v, %y[%i] : !buffer
  return
}

// CHECK-LABEL: func @arguments
// CHECK: %[[X:.*]] = gpu.memset
// CHECK-NEXT: %[[Y:.*]] = gpu.memset async [%[[X]]]
// CHECK-NEXT: %[[S:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[Z:.*]] = gpu.memset async [%[[S]]]
// CHECK-NEXT: gpu.wait [%[[Y]], %[[Z]]]
func.func @arguments(%x: !buffer, %y: !buffer, %z: !buffer {llvm.noalias}, %v: i32) {
  gpu.memset %x, %v : !buffer, i32
  gpu.memset %y, %v : !buffer, i32
  gpu.memset %z, %v : !buffer, i32
  return
}

// CHECK-LABEL: func @host_waits_for_its_own_buffer
// CHECK: %[[A:.*]] = gpu.memset
// CHECK: %[[B:.*]] = gpu.memset
// CHECK-NEXT: memref.subview
// CHECK-NEXT: gpu.wait [%[[B]]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: vector.print
// CHECK-NEXT: gpu.wait [%[[A]]]
// CHECK-NEXT: call @clock
func.func private @clock()
func.func @host_waits_for_its_own_buffer(%v: i32, %i: index) {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  gpu.memset %a, %v : !buffer, i32
  gpu.memset %b, %v : !buffer, i32
  %view = memref.subview %b[0][4][1] : !buffer to memref<4xi32, strided<[1]>>
  %x = memref.load %view[%i] : memref<4xi32, strided<[1]>>
  vector.print %x : i32
  call @clock() : () -> ()
  return
}

// CHECK-LABEL: func @alias_through_memory
// CHECK: %[[T:.*]] = gpu.memset
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.load
func.func @alias_through_memory(%v: i32, %i: index) -> i32 {
  %cell = memref.alloca() : memref<!buffer>
  %a = memref.alloc() : !buffer
  memref.store %a, %cell[] : memref<!buffer>
  %same = memref.load %cell[] : memref<!buffer>
  gpu.memset %same, %v : !buffer, i32
  %x = memref.load %a[%i] : !buffer
  return %x : i32
}

// CHECK-LABEL: func @alias_through_loop
// CHECK: %[[T:.*]] = gpu.memset
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.load
func.func @alias_through_loop(%v: i32, %n: index) -> i32 {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  %r:2 = scf.for %i = %n to %n step %n iter_args(%p = %a, %q = %b) -> (!buffer, !buffer) {
    scf.yield %q, %p : !buffer, !buffer
  }
  gpu.memset %r#0, %v : !buffer, i32
  %x = memref.load %b[%n] : !buffer
  return %x : i32
}

// CHECK-LABEL: func @alias_through_unknown_branch
// CHECK: %[[T:.*]] = gpu.memset
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.load
func.func @alias_through_unknown_branch(%v: i32, %i: index) -> i32 {
  %a = memref.alloc() : !buffer
  "x.jump"(%a)[^next] : (!buffer) -> ()
^next(%same: !buffer):
  gpu.memset %a, %v : !buffer, i32
  %x = memref.load %same[%i] : !buffer
  return %x : i32
}

// CHECK-LABEL: func @atomic_may_signal
// CHECK: %[[T:.*]] = gpu.memset
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.atomic_rmw
func.func @atomic_may_signal(%v: i32, %flag: memref<i32>) {
  %a = memref.alloc() : !buffer
  gpu.memset %a, %v : !buffer, i32
  %old = memref.atomic_rmw addi %v, %flag[] : (i32, memref<i32>) -> i32
  return
}

// CHECK-LABEL: func @existing_streams
// CHECK-NEXT: %[[S:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[T:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[A:.*]] = gpu.memset async [%[[S]]]
// CHECK-NEXT: %[[B:.*]] = gpu.memset async [%[[T]]]
// CHECK-NEXT: gpu.wait [%[[A]]]
// CHECK-NEXT: return %[[B]]
func.func @existing_streams(%a: !buffer, %b: !buffer, %v: i32) -> !gpu.async.token {
  %s = gpu.wait async
  %t = gpu.wait async
  %s1 = gpu.memset async [%s] %a, %v : !buffer, i32
  %t1 = gpu.memset async [%t] %b, %v : !buffer, i32
  gpu.wait [%s1]
  return %t1 : !gpu.async.token
}

// CHECK-LABEL: func @one_dependency_each
// CHECK-NEXT: %[[S:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: %[[A:.*]] = gpu.memset async [%[[S]]]
// CHECK-NEXT: %[[JOIN:.*]] = gpu.wait async [%[[A]], %arg2]
// CHECK-NEXT: gpu.alloc async [%[[JOIN]]] (%arg3)
func.func @one_dependency_each(%a: !buffer, %v: i32, %t: !gpu.async.token, %n: index) {
  %s = gpu.memset async %a, %v : !buffer, i32
  %b, %u = gpu.alloc async [%s, %t] (%n) : memref<?xi32>
  gpu.wait [%u]
  return
}

// The token may stand for work on any buffer.
// CHECK-LABEL: func @synchronous_with_dependency
// CHECK: %[[S:.*]] = gpu.wait async [%arg2]
// CHECK-NEXT: %[[T:.*]] = gpu.memset async [%[[S]]]
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.load
func.func @synchronous_with_dependency(%x: !buffer, %v: i32, %t: !gpu.async.token, %i: index) -> i32 {
  %a = memref.alloc() : !buffer
  gpu.memset [%t] %a, %v : !buffer, i32
  %r = memref.load %x[%i] : !buffer
  return %r : i32
}

// CHECK-LABEL: func @host_shared
// CHECK-NEXT: gpu.alloc host_shared ()
// CHECK-NEXT: return
func.func @host_shared() -> !buffer {
  %a = gpu.alloc host_shared () : !buffer
  return %a : !buffer
}

// CHECK-LABEL: func @results_in_groups
// CHECK: %{{.*}}, %[[T:.*]] = gpu.spmm_buffer_size async [
// CHECK-NEXT: gpu.wait [%[[T]]]
func.func @results_in_groups(%a: !gpu.sparse.spmat_handle, %b: !gpu.sparse.dntensor_handle) -> index {
  %size = gpu.spmm_buffer_size %a, %b, %b : index into f32
  return %size : index
}
