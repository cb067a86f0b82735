// RUN: braid-opt %s --braid-bufferize-prepare | FileCheck %s

!T = tensor<4xi32>
!M = memref<4xi32>

// CHECK:       module attributes {braid_internal.stage = "prepare"}
// CHECK-LABEL: func.func private @internal(
// CHECK-SAME:    braid_internal.convention<>
// CHECK-NEXT:    return %arg0
func.func private @internal(%t: !T) -> !T {
  return %t : !T
}

// CHECK-LABEL: func.func @boundary(
// CHECK-NEXT:    %[[R:.*]] = call @internal
// CHECK-NEXT:    %[[GIVEN:.*]] = braid_internal.give %[[R]] because result
// CHECK-NEXT:    return %[[GIVEN]]
func.func @boundary(%t: !T) -> !T {
  %r = call @internal(%t) : (!T) -> !T
  return %r : !T
}

// CHECK-LABEL: func.func @caller(
// CHECK-NEXT:    %[[R:.*]] = call @boundary
// CHECK-NEXT:    %[[TAKEN:.*]] = braid_internal.take %[[R]]
// CHECK-NEXT:    braid.write (%[[TAKEN]]
func.func @caller(%t: !T) {
  %r = call @boundary(%t) : (!T) -> !T
  braid.write (%r : !T)
  return
}

// CHECK-LABEL: func.func @shared_empty(
// CHECK-NEXT:    %[[A:.*]] = tensor.empty
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[A]]
// CHECK-NEXT:    %[[B:.*]] = tensor.empty
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[B]]
func.func @shared_empty(%v: i32) {
  %e = tensor.empty() : !T
  %a = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %b = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  return
}

// CHECK-LABEL: func.func @overwrite(
// CHECK:         %[[FRESH:.*]] = braid_internal.fresh %splat because destination_in_use
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[FRESH]]
func.func @overwrite(%v: i32, %i: index) {
  %t = tensor.splat %v : !T
  %a = tensor.insert %v into %t[%i] : !T
  %b = linalg.fill ins(%v : i32) outs(%t : !T) -> !T
  return
}

// CHECK-LABEL: func.func @tile(
// CHECK-NEXT:    %[[AT:.*]] = arith.addi
// CHECK-NEXT:    %[[SLICE:.*]] = tensor.extract_slice %arg0[%[[AT]]]
// CHECK-NEXT:    %[[PLACE:.*]] = braid_internal.discard %[[SLICE]]
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[PLACE]]
func.func @tile(%whole: tensor<8xi32>, %v: i32, %i: index) {
  %e = tensor.empty() : !T
  %tile = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %at = arith.addi %i, %i : index
  %r = tensor.insert_slice %tile into %whole[%at] [4] [1] : !T into tensor<8xi32>
  return
}

// CHECK-LABEL: func.func @snapshots(
// CHECK-NEXT:    %[[BEFORE:.*]] = bufferization.to_tensor
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.copy %[[BEFORE]] because snapshot
// CHECK-NEXT:    memref.store
// CHECK-NEXT:    %[[AFTER:.*]] = bufferization.to_tensor
// CHECK-NEXT:    tensor.extract %[[COPY]]
// CHECK-NEXT:    tensor.extract %[[AFTER]]
func.func @snapshots(%m: !M, %v: i32, %i: index) {
  %before = bufferization.to_tensor %m : !M to !T
  memref.store %v, %m[%i] : !M
  %after = bufferization.to_tensor %m : !M to !T
  %x = tensor.extract %before[%i] : !T
  %y = tensor.extract %after[%i] : !T
  return
}

// CHECK-LABEL: func.func @memrefs(
// CHECK-NEXT:    %[[FORGOTTEN:.*]] = memref.alloc
// CHECK-NEXT:    braid_internal.take %[[FORGOTTEN]]
// CHECK-NEXT:    memref.alloc
// CHECK-NEXT:    memref.dealloc
// CHECK-NEXT:    %[[BUFFER:.*]] = bufferization.to_buffer
// CHECK-NEXT:    %[[KEPT:.*]] = braid_internal.give %[[BUFFER]] because kept_memref
// CHECK-NEXT:    memref.store %[[KEPT]]
func.func @memrefs(%t: !T, %cell: memref<!M>) {
  %forgotten = memref.alloc() : !M
  %freed = memref.alloc() : !M
  memref.dealloc %freed : !M
  %kept = bufferization.to_buffer %t : !T to !M
  memref.store %kept, %cell[] : memref<!M>
  return
}

// CHECK-LABEL: func.func @blocks(
// CHECK:         %[[R:.*]] = scf.if %arg0
// CHECK-NOT:     cf.br
// CHECK:         tensor.extract %[[R]]
func.func @blocks(%c: i1, %v: i32, %i: index) -> i32 {
  %t = tensor.splat %v : !T
  cf.cond_br %c, ^update, ^end(%t : !T)
^update:
  %u = tensor.insert %v into %t[%i] : !T
  cf.br ^end(%u : !T)
^end(%r: !T):
  %x = tensor.extract %r[%i] : !T
  return %x : i32
}

// CHECK-LABEL: func.func @detached(
// CHECK:         %[[GIVEN:.*]] = braid_internal.give %splat because detached_task
// CHECK-NEXT:    async.execute
// CHECK-NEXT:      braid_internal.take %[[GIVEN]]
func.func @detached(%v: i32) -> !async.token {
  %t = tensor.splat %v : !T
  %done = async.execute {
    braid.write (%t : !T)
    async.yield
  }
  return %done : !async.token
}

// CHECK-LABEL: func.func @upload(
// CHECK-NEXT:    %[[HOST:.*]] = bufferization.to_buffer
// CHECK:         gpu.wait [
// CHECK-NEXT:    braid_internal.keep_alive %[[HOST]]
func.func @upload(%device: !M, %t: !T) {
  %host = bufferization.to_buffer %t read_only : !T to !M
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %host : !M, !M
  gpu.wait [%done]
  return
}
