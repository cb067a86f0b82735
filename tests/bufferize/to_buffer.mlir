// Each `to_buffer` and `to_tensor` keeps its own contents, whatever folds before the bufferizer.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xi32>
!M = memref<4xi32>

// RUN: %{run} --entry=store_is_read_back --at-most=1,0 --arg=1
// CHECK: 9
func.func @store_is_read_back(%v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %t = tensor.splat %v : !T
  %m = bufferization.to_buffer %t : !T to !M
  memref.store %nine, %m[%c0] : !M
  %x = memref.load %m[%c0] : !M
  return %x : i32
}

// RUN: %{run} --entry=input_is_read_back --at-most=1,1 --input='4 5'
// CHECK-NEXT: 4
func.func @input_is_read_back() -> i32 {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<0> : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  braid.read (%m : memref<2xi32>)
  %x = memref.load %m[%c0] : memref<2xi32>
  return %x : i32
}

// RUN: %{run} --entry=read_only_memref --at-most=1,1 --arg='dense<1>'
// CHECK-NEXT: 1 1 1 1 9 9 9 9
func.func @read_only_memref(%m: !M) {
  %nine = arith.constant 9 : i32
  %t = bufferization.to_tensor %m restrict : !M to !T
  %b = bufferization.to_buffer %t : !T to !M
  linalg.fill ins(%nine : i32) outs(%b : !M)
  braid.write (%m : !M, %b : !M)
  return
}

// RUN: %{run} --entry=two_buffers_of_one_tensor --at-most=3,2 --arg=3 --arg=1
// CHECK-NEXT: 9 1 1 1 8 1 1 1 1
func.func @two_buffers_of_one_tensor(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %eight = arith.constant 8 : i32
  %nine = arith.constant 9 : i32
  %t = tensor.splat %v[%n] : tensor<?xi32>
  %a = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32>
  %b = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32>
  memref.store %nine, %a[%c0] : memref<?xi32>
  memref.store %eight, %b[%c1] : memref<?xi32>
  braid.write (%a : memref<?xi32>, %b : memref<?xi32>, %t : tensor<?xi32>)
  return
}

// RUN: %{run} --entry=new_in_each_iteration --at-most=1,3 --arg=3
// CHECK-NEXT: 6
// CHECK-NEXT: 6
// CHECK-NEXT: 6
func.func @new_in_each_iteration(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<3> : tensor<i32>
  scf.for %i = %c0 to %n step %c1 {
    %m = bufferization.to_buffer %t : tensor<i32> to memref<i32>
    %x = memref.load %m[] : memref<i32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %m[] : memref<i32>
    %z = memref.load %m[] : memref<i32>
    vector.print %z : i32
  }
  return
}

// RUN: %{run} --entry=two_snapshots --at-most=2,2 --arg='dense<1>' --arg=5
// CHECK-NEXT: 1 1 1 1 5 5 5 5
func.func @two_snapshots(%m: !M, %v: i32) {
  %before = bufferization.to_tensor %m : !M to !T
  linalg.fill ins(%v : i32) outs(%m : !M)
  %after = bufferization.to_tensor %m : !M to !T
  braid.write (%before : !T, %after : !T)
  return
}

// RUN: %{run} --entry=snapshot_between_stores --at-most=2,1 --arg=1
// CHECK-NEXT: 9 1 1 1
func.func @snapshot_between_stores(%v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %t = tensor.splat %v : !T
  %m = bufferization.to_buffer %t : !T to !M
  memref.store %nine, %m[%c0] : !M
  %back = bufferization.to_tensor %m : !M to !T
  memref.store %nine, %m[%c1] : !M
  braid.write (%back : !T)
  return
}

// RUN: %{run} --entry=carried_by_loop --at-most=2,3 --arg=3
// CHECK-NEXT: 0
// CHECK-NEXT: 0
// CHECK-NEXT: 1
func.func @carried_by_loop(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %c0 : tensor<4xindex>
  %first = memref.alloc() : memref<4xindex>
  linalg.fill ins(%c0 : index) outs(%first : memref<4xindex>)
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %m = %first) -> (tensor<4xindex>, memref<4xindex>) {
    %u = tensor.insert %i into %a[%c0] : tensor<4xindex>
    %x = memref.load %m[%c0] : memref<4xindex>
    vector.print %x : index
    %b = bufferization.to_buffer %u read_only : tensor<4xindex> to memref<4xindex>
    scf.yield %u, %b : tensor<4xindex>, memref<4xindex>
  }
  return
}

func.func @make(%x: i32) -> !T attributes {no_inline} {
  %m = memref.alloc() : !M
  linalg.fill ins(%x : i32) outs(%m : !M)
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  return %t : !T
}

// RUN: %{run} --entry=returned_as_tensor --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @returned_as_tensor(%v: i32) {
  %t = call @make(%v) : (i32) -> !T
  braid.write (%t : !T)
  return
}

func.func private @wrap(%m: !M) -> !T attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  return %t : !T
}

// RUN: %{run} --entry=wrapped_by_callee --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @wrapped_by_callee(%v: i32) {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %t = call @wrap(%m) : (!M) -> !T
  braid.write (%t : !T)
  return
}

func.func private @expose(%t: !T) -> !M attributes {no_inline} {
  %m = bufferization.to_buffer %t read_only : !T to !M
  return %m : !M
}

// RUN: %{run} --entry=returned_by_callee --at-most=2,1 --arg=5 --arg=0
// CHECK-NEXT: 5
// CHECK-NEXT: 6
func.func @returned_by_callee(%v: i32, %z: index) -> (i32, i32) {
  %six = arith.constant 6 : i32
  %c0 = arith.constant 0 : index
  %t = tensor.splat %v : !T
  %m = call @expose(%t) : (!T) -> !M
  %u = tensor.insert %six into %t[%z] : !T
  %x = memref.load %m[%z] : !M
  %y = tensor.extract %u[%c0] : !T
  return %x, %y : i32, i32
}

func.func private @expose_writable(%t: !T) -> !M attributes {no_inline} {
  %m = bufferization.to_buffer %t : !T to !M
  return %m : !M
}

// RUN: %{run} --entry=writable_returned_by_callee --at-most=2,1 --arg=5 --arg=0
// CHECK-NEXT: 5
// CHECK-NEXT: 6
func.func @writable_returned_by_callee(%v: i32, %z: index) -> (i32, i32) {
  %six = arith.constant 6 : i32
  %c0 = arith.constant 0 : index
  %t = tensor.splat %v : !T
  %m = call @expose_writable(%t) : (!T) -> !M
  %f = linalg.fill ins(%six : i32) outs(%t : !T) -> !T
  %u = tensor.insert %six into %f[%z] : !T
  %x = memref.load %m[%z] : !M
  %y = tensor.extract %u[%c0] : !T
  return %x, %y : i32, i32
}

// The memref is a view of the first tensor, which is updated after the loop.
// RUN: %{run} --entry=outlasts_loop --at-most=3,1 --arg=3 --arg=0
// CHECK-NEXT: 3
// CHECK-NEXT: 0
func.func @outlasts_loop(%n: index, %z: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %t = tensor.splat %n : tensor<4xindex>
  %m0 = memref.alloc() : memref<4xindex>
  %r:2 = scf.for %i = %z to %c1 step %c1 iter_args(%a = %t, %m = %m0) -> (tensor<4xindex>, memref<4xindex>) {
    %b = bufferization.to_buffer %a read_only : tensor<4xindex> to memref<4xindex>
    %u = tensor.splat %i : tensor<4xindex>
    scf.yield %u, %b : tensor<4xindex>, memref<4xindex>
  }
  %w = tensor.insert %z into %t[%z] : tensor<4xindex>
  %x = memref.load %r#1[%z] : memref<4xindex>
  %y = tensor.extract %w[%c0] : tensor<4xindex>
  return %x, %y : index, index
}

func.func private @update(%m: !M, %v: i32, %i: index) -> i32 {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %u = linalg.fill ins(%v : i32) outs(%t : !T) -> !T
  %w = tensor.insert %v into %u[%i] : !T
  %c1 = arith.constant 1 : index
  %x = tensor.extract %w[%c1] : !T
  return %x : i32
}

// Inlining puts both tensors in one function.
// RUN: %{run} --entry=snapshot_beside_writable --at-most=1,1 --arg='dense<7>' --arg=1 --arg=0
// CHECK-NEXT: 7
// CHECK-NEXT: 1
func.func @snapshot_beside_writable(%m: !M, %v: i32, %i: index) -> (i32, i32) {
  %old = bufferization.to_tensor %m : !M to !T
  %y = call @update(%m, %v, %i) : (!M, i32, index) -> i32
  %x = tensor.extract %old[%i] : !T
  return %x, %y : i32, i32
}

func.func private @both(%v: i32) -> (!T, !M) attributes {no_inline} {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %t = bufferization.to_tensor %m restrict : !M to !T
  return %t, %m : !T, !M
}

// RUN: %{run} --entry=returned_beside_its_memref --at-most=2,1 --arg=1 --arg=0
// CHECK-NEXT: 1
// CHECK-NEXT: 9
func.func @returned_beside_its_memref(%v: i32, %i: index) -> (i32, i32) {
  %nine = arith.constant 9 : i32
  %t, %m = call @both(%v) : (i32) -> (!T, !M)
  memref.store %nine, %m[%i] : !M
  %x = tensor.extract %t[%i] : !T
  %y = memref.load %m[%i] : !M
  return %x, %y : i32, i32
}

// RUN: %{run} --entry=written_by_earlier_task --at-most=2,1 --arg=1 --arg=0
// CHECK-NEXT: 1
func.func @written_by_earlier_task(%v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %go = async.runtime.create : !async.token
  %tok = async.execute [%go] {
    memref.store %nine, %m[%i] : !M
    async.yield
  }
  %t = bufferization.to_tensor %m restrict : !M to !T
  async.runtime.set_available %go : !async.token
  async.await %tok : !async.token
  %x = tensor.extract %t[%i] : !T
  return %x : i32
}

func.func private @same(%m: !M) -> !M attributes {no_inline} {
  return %m : !M
}

// RUN: %{run} --entry=alias_from_callee --at-most=2,1 --arg=1 --arg=0
// CHECK-NEXT: 1
func.func @alias_from_callee(%v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %n = call @same(%m) : (!M) -> !M
  %t = bufferization.to_tensor %n restrict : !M to !T
  memref.store %nine, %m[%i] : !M
  %x = tensor.extract %t[%i] : !T
  return %x : i32
}

// RUN: FileCheck %s --match-full-lines < %t
