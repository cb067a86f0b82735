// RUN: braid-opt %s --braid-bufferize-storage=print-plan 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=PLAN --match-full-lines < %t

!M = memref<4xi32>

// CHECK:       module attributes {braid_internal.stage = "storage"}
module attributes {braid_internal.stage = "to-memref"} {

// CHECK-LABEL: func.func @last_use(
// CHECK:         %[[TAKEN:.*]] = memref.alloc
// CHECK-NEXT:    braid_internal.keep_alive %[[M:.*]] :
// CHECK-NEXT:    braid_internal.free %[[M]]
// CHECK-NEXT:    memref.store %arg0, %[[TAKEN]]
// CHECK-NEXT:    braid_internal.free %[[TAKEN]]
// PLAN:        @last_use:
// PLAN-NEXT:     #0: memref<4xi32> is %0
// PLAN-NEXT:     #1: memref<4xi32> is %1
// PLAN-NEXT:     before memref.store (line [[@LINE+8]]): free #0
// PLAN-NEXT:     before func.return (line [[@LINE+8]]): free #1
func.func @last_use(%v: i32, %i: index) {
  %m = braid_internal.alloc() because new_tensor : !M
  memref.store %v, %m[%i] : !M
  %own = memref.alloc() : !M
  %taken = braid_internal.take %own : !M
  braid_internal.keep_alive %m : !M
  memref.store %v, %taken[%i] : !M
  return
}

// CHECK-LABEL: func.func @results(
// CHECK-NEXT:    %[[M:.*]] = braid_internal.alloc() because new_tensor
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.alloc() because result
// CHECK-NEXT:    braid_internal.memcpy %arg0, %[[COPY]] because result
// CHECK-NEXT:    return %[[M]], %[[COPY]]
// PLAN:          before %1 = braid_internal.give {{.*}}: give #0
// PLAN-NEXT:     before %2 = braid_internal.give {{.*}}: give a copy
func.func @results(%borrowed: !M) -> (!M, !M) {
  %m = braid_internal.alloc() because new_tensor : !M
  %a = braid_internal.give %m because result : !M to !M
  %b = braid_internal.give %borrowed because result : !M to !M
  return %a, %b : !M, !M
}

// CHECK-LABEL: func.func @overwrites_input(
// CHECK-NEXT:    %[[M:.*]] = braid_internal.alloc
// CHECK-NEXT:    linalg.fill
// CHECK-NEXT:    linalg.add ins(%[[M]], %[[M]] : {{.*}}) outs(%[[M]]
// CHECK-NEXT:    braid_internal.free %[[M]]
func.func @overwrites_input(%v: i32) {
  %in = braid_internal.alloc() because new_tensor : !M
  linalg.fill ins(%v : i32) outs(%in : !M)
  %out = braid_internal.alloc() because new_tensor : !M
  linalg.add ins(%in, %in : !M, !M) outs(%out : !M)
  return
}

// CHECK-LABEL: func.func @two_buffers(
// CHECK:         %[[SPARE:.*]] = braid_internal.alloc() because no_spare
// CHECK-NEXT:    %[[R:.*]]:2 = scf.for {{.*}} iter_args(%[[M:.*]] = %{{.*}}, %[[NEXT:.*]] = %[[SPARE]])
// CHECK-NEXT:      braid_internal.memcpy %[[M]], %[[NEXT]]
// CHECK-NEXT:      scf.yield %[[NEXT]], %[[M]]
// CHECK-NEXT:    }
// CHECK-NEXT:    braid_internal.free %[[R]]#1
// CHECK-NEXT:    braid_internal.keep_alive %[[R]]#0
// CHECK-NEXT:    braid_internal.free %[[R]]#0
// PLAN:        @two_buffers:
// PLAN:          before %1 = scf.for {{.*}}: allocate #[[#SPARE:]]
// PLAN-NEXT:     before %2 = braid_internal.alloc {{.*}}: reuse #[[#NEXT:]]
// PLAN:          %1 = scf.for {{.*}} carries #0 #[[#NEXT]] as #[[#HEAD:]]
// PLAN-NEXT:     %1 = scf.for {{.*}} carries #[[#SPARE]] #[[#HEAD]] as #[[#NEXT]]
func.func @two_buffers(%n: index) {
  %start = braid_internal.alloc() because new_tensor : !M
  %r = scf.for %i = %n to %n step %n iter_args(%m = %start) -> !M {
    %next = braid_internal.alloc() because new_tensor : !M
    braid_internal.memcpy %m, %next because moves_elements : !M to !M
    scf.yield %next : !M
  }
  braid_internal.keep_alive %r : !M
  return
}

// CHECK-LABEL: func.func @grows(
// CHECK:         scf.for {{.*}} iter_args(%[[SPARE:.*]] = %{{.*}}) ->
// CHECK:           %[[GROWN:.*]] = scf.if
// CHECK:             braid_internal.free %[[SPARE]]
// CHECK-NEXT:        braid_internal.alloc(%{{.*}}) because growth
// CHECK:           memref.reinterpret_cast %[[GROWN]] to offset: [0], sizes: [%arg1]
// PLAN:        @grows:
// PLAN:          before %0 = braid_internal.alloc {{.*}}: reuse #[[#]], grown to #[[#]]
func.func @grows(%n: index) {
  scf.for %i = %n to %n step %n {
    %m = braid_internal.alloc(%i) because new_tensor : memref<?xi32>
    braid_internal.keep_alive %m : memref<?xi32>
  }
  return
}

// CHECK-LABEL: func.func private @callee(%arg0: i32, %arg1: memref<4xi32>)
// CHECK-NEXT:    linalg.fill {{.*}} outs(%arg1
// CHECK-NEXT:    return
func.func private @callee(%v: i32) attributes {braid_internal.convention = #braid_internal.convention<>} {
  %m = braid_internal.alloc() because new_tensor : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  return
}

// CHECK-LABEL: func.func @lends(
// CHECK-NEXT:    %[[SPARE:.*]] = braid_internal.alloc() because no_spare
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      call @callee(%arg0, %[[SPARE]])
// CHECK-NEXT:    }
// CHECK-NEXT:    braid_internal.free %[[SPARE]]
// PLAN:        @lends:
// PLAN:          before func.call {{.*}}: lend #0, get back
func.func @lends(%v: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    func.call @callee(%v) : (i32) -> ()
  }
  return
}

}
