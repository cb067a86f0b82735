// RUN: braid-opt %s --allow-unregistered-dialect --split-input-file --braid-bufferize=allow-unknown-ops \
// RUN:   | FileCheck %s --implicit-check-not=braid_internal

!T = tensor<4xi32>

// The result may be a view of the operand. So that stays as it is, and lives as long.
// CHECK-LABEL: func.func @may_view(
// CHECK:         %[[A:.*]] = memref.alloc
// CHECK:         %[[T:.*]] = bufferization.to_tensor %[[A]] restrict :
// CHECK-NEXT:    %[[U:.*]] = "app.view"(%[[T]]) <{mode = 2 : i64}> {note} :
// CHECK-NEXT:    %[[M:.*]] = bufferization.to_buffer %[[U]] read_only : {{.*}} to memref<4xi32, strided<[?], offset: ?>>
// CHECK-NEXT:    %[[B:.*]] = memref.alloc
// CHECK:         memref.store %{{.*}}, %[[B]]
// CHECK:         memref.load %[[M]]
// CHECK-NEXT:    memref.dealloc %[[A]]
func.func @may_view(%x: i32, %y: i32, %i: index) -> (!T, i32) {
  %t = tensor.splat %x : !T
  %u = "app.view"(%t) <{mode = 2}> {note} : (!T) -> !T
  %w = tensor.insert %y into %t[%i] : !T
  %r = tensor.extract %u[%i] : !T
  return %w, %r : !T, i32
}

// What an unknown op gives is not written, and goes on to the next one as a tensor.
// CHECK-LABEL: func.func @not_written(
// CHECK-NEXT:    %[[T:.*]] = "app.make"
// CHECK-NEXT:    %[[M:.*]] = bufferization.to_buffer %[[T]] read_only
// CHECK-NEXT:    "app.use"(%[[T]])
// CHECK-NEXT:    %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %[[M]], %[[COPY]]
func.func @not_written(%x: i32, %i: index) -> !T {
  %t = "app.make"() : () -> !T
  "app.use"(%t) : (!T) -> ()
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

// The ops inside take part. What leaves the region as a tensor is not freed.
// CHECK-LABEL: func.func @region(
// CHECK:         "app.repeat"
// CHECK-NEXT:    ^bb0(%[[ARG:.*]]: tensor<4xi32>):
// CHECK-NEXT:      bufferization.to_buffer %[[ARG]] read_only
// CHECK-NEXT:      %[[COPY:.*]] = memref.alloc
// CHECK-NOT:       memref.dealloc
// CHECK:           %[[NEXT:.*]] = bufferization.to_tensor %[[COPY]] restrict
// CHECK-NEXT:      "app.yield"(%[[NEXT]])
// CHECK-NOT:     memref.dealloc
func.func @region(%t: !T, %x: i32, %i: index) -> i32 {
  %last = "app.repeat"(%t) ({
  ^bb0(%old: !T):
    %new = tensor.insert %x into %old[%i] : !T
    "app.yield"(%new) : (!T) -> ()
  }) : (!T) -> !T
  %r = tensor.extract %last[%i] : !T
  return %r : i32
}

// -----

// CHECK: arith.constant dense<1> : tensor<4xi32>
%outside = arith.constant dense<1> : tensor<4xi32>

// -----

// The op may be a symbol table, in which a global could not be named.
// CHECK-LABEL: func.func @constant_in_region(
// CHECK:         arith.constant dense<[1, 2]>
func.func @constant_in_region(%i: index) {
  "app.region"() ({
    %k = arith.constant dense<[1, 2]> : tensor<2xi32>
    %x = tensor.extract %k[%i] : tensor<2xi32>
    "app.yield"(%x) : (i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: func.func @unknown_return(%arg0: i32) -> tensor<2xi32>
func.func @unknown_return(%x: i32) -> tensor<2xi32> {
  %t = tensor.splat %x : tensor<2xi32>
  "app.return"(%t) : (tensor<2xi32>) -> ()
}
