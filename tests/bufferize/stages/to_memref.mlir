// RUN: braid-opt %s --braid-bufferize-to-memref | FileCheck %s

!T = tensor<?xi32>

// CHECK:       module attributes {braid_internal.stage = "to-memref"}
// CHECK-NEXT:  memref.global "private" constant @__constant_2xi32 : memref<2xi32> = dense<[1, 2]>
module attributes {braid_internal.stage = "in-place"} {

// CHECK-LABEL: func.func @new_buffers(%arg0: memref<?xi32>,
// CHECK:         %[[SIZE:.*]] = memref.dim %arg0
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.alloc(%[[SIZE]]) because still_needed
// CHECK-NEXT:    braid_internal.memcpy %arg0, %[[COPY]] because still_needed
// CHECK-NEXT:    memref.store %arg1, %[[COPY]]
// CHECK:         %[[FRESH:.*]] = braid_internal.alloc(%{{.*}}) because borrowed
// CHECK-NEXT:    memref.store %arg1, %[[FRESH]]
// CHECK-NEXT:    memref.store %arg1, %[[FRESH]]
// CHECK-NEXT:    braid_internal.alloc(%arg2) because new_tensor
func.func @new_buffers(%t: !T, %v: i32, %i: index) {
  %copy = braid_internal.copy %t because still_needed : !T
  %a = tensor.insert %v into %copy[%i] : !T
  %fresh = braid_internal.fresh %t because borrowed : !T
  %b = tensor.insert %v into %fresh[%i] : !T
  %same = braid_internal.discard %b : !T
  %c = tensor.insert %v into %same[%i] : !T
  %e = tensor.empty(%i) : !T
  return
}

// CHECK-LABEL: func.func @constant() -> memref<2xi32>
// CHECK-NEXT:    %[[K:.*]] = memref.get_global @__constant_2xi32
// CHECK-NEXT:    braid_internal.give %[[K]] because result : memref<2xi32> to memref<2xi32>
func.func @constant() -> tensor<2xi32> {
  %k = arith.constant dense<[1, 2]> : tensor<2xi32>
  %given = braid_internal.give %k because result : tensor<2xi32> to tensor<2xi32>
  return %given : tensor<2xi32>
}

// CHECK-LABEL: func.func private @internal(%arg0: memref<?xi32, strided<[?], offset: ?>>)
func.func private @internal(%t: !T) attributes {braid_internal.convention = #braid_internal.convention<>} {
  return
}

// CHECK-LABEL: func.func private @external(memref<?xi32>)
func.func private @external(!T)

// CHECK-LABEL: func.func @layouts(
// CHECK-NEXT:    %[[ODD:.*]] = memref.subview %arg0[1] [%arg1] [2]
// CHECK-NEXT:    %[[ANY:.*]] = memref.cast %[[ODD]]
// CHECK-NEXT:    call @internal(%[[ANY]])
// CHECK:         braid_internal.memcpy %[[ODD]], %[[DENSE:.*]] because layout
// CHECK-NEXT:    call @external(%[[DENSE]])
func.func @layouts(%t: !T, %n: index) {
  %odd = tensor.extract_slice %t[1] [%n] [2] : !T to !T
  call @internal(%odd) : (!T) -> ()
  call @external(%odd) : (!T) -> ()
  return
}

// CHECK-LABEL: func.func @branch(
// CHECK-NEXT:    %[[R:.*]] = scf.if %arg0 -> (memref<?xi32, strided<[?], offset: ?>>)
// CHECK-NOT:     braid_internal.memcpy
// CHECK:         braid_internal.keep_alive %[[R]]
func.func @branch(%c: i1, %t: !T, %n: index) {
  %r = scf.if %c -> !T {
    %odd = tensor.extract_slice %t[1] [%n] [2] : !T to !T
    scf.yield %odd : !T
  } else {
    scf.yield %t : !T
  }
  braid_internal.keep_alive %r : !T
  return
}

}
