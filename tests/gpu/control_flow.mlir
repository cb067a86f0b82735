// RUN: braid-opt %s --braid-gpu-async=lowering=braid | FileCheck %s
// RUN: braid-opt %s --braid-gpu-async=lowering=stock \
// RUN:   | FileCheck %s --check-prefix=STOCK --implicit-check-not='!gpu.async.token'

// STOCK: gpu.memset async

!buffer = memref<8xi32>

// CHECK-LABEL: func @for_loop
// CHECK: %[[BEFORE:.*]] = gpu.memset async
// CHECK-NEXT: %[[R:.*]]:2 = scf.for {{.*}} iter_args(%[[X:.*]] = %arg1, %[[IN:.*]] = %[[BEFORE]])
// CHECK-NEXT: %[[OUT:.*]] = gpu.memset async [%[[IN]]]
// CHECK-NEXT: scf.yield %[[X]], %[[OUT]]
// CHECK-NEXT: } {app.tag}
// CHECK-NEXT: gpu.wait [%[[R]]#1]
// CHECK-NEXT: return %[[R]]#0
func.func @for_loop(%a: !buffer, %v: i32, %n: index) -> i32 {
  gpu.memset %a, %v : !buffer, i32
  %r = scf.for %i = %n to %n step %n iter_args(%x = %v) -> i32 {
    gpu.memset %a, %x : !buffer, i32
    scf.yield %x : i32
  } {app.tag}
  return %r : i32
}

// CHECK-LABEL: func @two_chains_in_a_loop
// CHECK: affine.for {{.*}} iter_args(%[[A:.*]] = %{{.*}}, %[[B:.*]] = %{{.*}}) ->
// CHECK-NEXT: %[[A1:.*]] = gpu.memset async [%[[A]]]
// CHECK-NEXT: %[[B1:.*]] = gpu.memset async [%[[B]]]
// CHECK-NEXT: affine.yield %[[A1]], %[[B1]]
func.func @two_chains_in_a_loop(%a: !buffer, %v: i32, %n: index) {
  %b = memref.alloc() : !buffer
  affine.for %i = 0 to %n {
    gpu.memset %a, %v : !buffer, i32
    gpu.memset %b, %v : !buffer, i32
  }
  return
}

// Nothing is left pending by an iteration, so nothing is carried.
// CHECK-LABEL: func @read_in_each_iteration
// CHECK-NEXT: scf.for %{{[^ ]*}} = %arg2 to %arg2 step %arg2 {
// CHECK: gpu.wait [
// CHECK-NEXT: memref.load
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @read_in_each_iteration(%a: !buffer, %v: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    gpu.memset %a, %v : !buffer, i32
    %x = memref.load %a[%i] : !buffer
  }
  return
}

// CHECK-LABEL: func @read_in_some_iterations
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: scf.if
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: memref.load
// CHECK: } else {
// CHECK-NEXT: scf.yield %[[T]]
func.func @read_in_some_iterations(%a: !buffer, %v: i32, %n: index, %flag: i1) {
  scf.for %i = %n to %n step %n {
    gpu.memset %a, %v : !buffer, i32
    scf.if %flag {
      %x = memref.load %a[%i] : !buffer
    }
  }
  return
}

// CHECK-LABEL: func @host_loops
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
// CHECK-NEXT: }
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
func.func @host_loops(%a: !buffer, %v: i32, %n: index) {
  %b = memref.alloc() : !buffer
  gpu.memset %a, %v : !buffer, i32
  scf.for %i = %n to %n step %n {
    memref.store %v, %b[%i] : !buffer
  }
  scf.for %i = %n to %n step %n {
    memref.store %v, %a[%i] : !buffer
  }
  return
}

// CHECK-LABEL: func @stack_ends_with_the_iteration
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: }
func.func @stack_ends_with_the_iteration(%v: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    %a = memref.alloca() : !buffer
    gpu.memset %a, %v : !buffer, i32
  }
  return
}

// CHECK-LABEL: func @parallel_loop_is_closed
// CHECK: %[[BEFORE:.*]] = gpu.memset async
// CHECK-NEXT: gpu.wait [%[[BEFORE]]]
// CHECK-NEXT: scf.parallel
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: gpu.wait [%[[T]]]
// CHECK-NEXT: scf.reduce
func.func @parallel_loop_is_closed(%a: !buffer, %v: i32, %n: index) {
  gpu.memset %a, %v : !buffer, i32
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    gpu.memset %a, %v : !buffer, i32
  }
  return
}

// CHECK-LABEL: func @blocks
// CHECK: %[[FIRST:.*]] = gpu.memset async
// CHECK-NEXT: cf.cond_br %arg2, ^[[AGAIN:.*]], ^[[JOIN:.*]](%[[FIRST]] :
// CHECK-NEXT: ^[[AGAIN]]:
// CHECK-NEXT: %[[SECOND:.*]] = gpu.memset async [%[[FIRST]]]
// CHECK-NEXT: cf.br ^[[JOIN]](%[[SECOND]] :
// CHECK-NEXT: ^[[JOIN]](%[[IN:.*]]: !gpu.async.token):
// CHECK-NEXT: gpu.wait [%[[IN]]]
func.func @blocks(%a: !buffer, %v: i32, %flag: i1) {
  gpu.memset %a, %v : !buffer, i32
  cf.cond_br %flag, ^again, ^join
^again:
  gpu.memset %a, %v : !buffer, i32
  cf.br ^join
^join:
  return
}

// A loop with two entries, a switch with one target twice, and dead code.
// CHECK-LABEL: func @tangled_blocks
// CHECK-NOT: gpu.wait [
// CHECK: gpu.wait [
// CHECK-NEXT: return
// CHECK-NOT: gpu.wait [
func.func @tangled_blocks(%a: !buffer, %v: i32, %flag: i1) {
  gpu.memset %a, %v : !buffer, i32
  cf.switch %v : i32, [default: ^left, 1: ^right, 2: ^right]
^left:
  gpu.memset %a, %v : !buffer, i32
  cf.cond_br %flag, ^right, ^end
^right:
  gpu.memset %a, %v : !buffer, i32
  cf.br ^left
^end:
  return
^dead:
  gpu.memset %a, %v : !buffer, i32
  cf.br ^end
}
