// An external function borrows a tensor, and writes it only if it says so.

// RUN: braid-opt %s --braid-bufferize | FileCheck %s --implicit-check-not=memref.copy \
// RUN:   --implicit-check-not=memref.dealloc

!T = tensor<4xi32>
!M = memref<4xi32>

func.func private @unmarked(!T)
func.func private @writes(!T {bufferization.access = "read-write"})
func.func private @may_keep(!M)
func.func private @reads(!M {bufferization.access = "read"})

// CHECK-LABEL: func.func @constant(
// CHECK:         %[[K:.*]] = memref.get_global
// CHECK-NEXT:    call @unmarked(%[[K]])
// CHECK-NEXT:    %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %[[K]], %[[COPY]]
// CHECK-NEXT:    call @writes(%[[COPY]])
// CHECK-NEXT:    memref.dealloc %[[COPY]]
func.func @constant() {
  %k = arith.constant dense<[1, 2, 3, 4]> : !T
  call @unmarked(%k) : (!T) -> ()
  call @writes(%k) : (!T) -> ()
  return
}

// CHECK-LABEL: func.func @allocations(
// CHECK:         call @may_keep(
// CHECK:         call @reads(%[[LENT:.*]]) :
// CHECK-NEXT:    memref.dealloc %[[LENT]]
func.func @allocations() {
  %kept = memref.alloc() : !M
  call @may_keep(%kept) : (!M) -> ()
  %lent = memref.alloc() : !M
  call @reads(%lent) : (!M) -> ()
  return
}
