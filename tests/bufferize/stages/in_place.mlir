// RUN: braid-opt %s --braid-bufferize-in-place=print-plan 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=PLAN --match-full-lines < %t

!T = tensor<4xi32>

// CHECK:       module attributes {braid_internal.stage = "in-place"}
module attributes {braid_internal.stage = "prepare"} {

// CHECK-LABEL: func.func @borrowed(
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.copy %arg0 because borrowed
// CHECK-NEXT:    %[[A:.*]] = tensor.insert %arg1 into %[[COPY]]
// CHECK-NEXT:    tensor.insert %arg1 into %[[A]]
// PLAN:        @borrowed:
// PLAN-NEXT:     %arg0 lies in %arg0, read-only
// PLAN-NEXT:     %inserted lies in %inserted
// PLAN-NEXT:     %inserted_0 lies in %inserted
// PLAN-NEXT:     %inserted = tensor.insert (line [[@LINE+2]]) copies %arg0: the function only borrows {{.*}}
func.func @borrowed(%t: !T, %v: i32, %i: index) {
  %a = tensor.insert %v into %t[%i] : !T
  %b = tensor.insert %v into %a[%i] : !T
  return
}

// CHECK-LABEL: func.func @still_needed(
// CHECK-NEXT:    %[[FRESH:.*]] = braid_internal.fresh %arg0 because still_needed
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[FRESH]]
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.copy %arg0 because still_needed
// CHECK-NEXT:    tensor.insert %arg1 into %[[COPY]]
// PLAN:        @still_needed:
// PLAN:          %0 = linalg.fill {{.*}} replaces %arg0: the old contents are still needed
// PLAN-NEXT:     %inserted = tensor.insert {{.*}} copies %arg0: the old contents are still needed
func.func @still_needed(%t: !T {bufferization.writable = true}, %v: i32, %i: index) -> i32 {
  %filled = linalg.fill ins(%v : i32) outs(%t : !T) -> !T
  %changed = tensor.insert %v into %t[%i] : !T
  %x = tensor.extract %t[%i] : !T
  return %x : i32
}

// CHECK-LABEL: func.func @other_part(
// CHECK:         tensor.insert %arg1 into %arg0[
func.func @other_part(%t: !T {bufferization.writable = true}, %v: i32, %i: index) -> i32 {
  %c1 = arith.constant 1 : index
  %j = arith.addi %i, %c1 : index
  %changed = tensor.insert %v into %t[%i] : !T
  %x = tensor.extract %t[%j] : !T
  return %x : i32
}

// CHECK-LABEL: func.func @tiles(
// CHECK-NEXT:    scf.for %{{.*}} step %arg2 {
// CHECK-NEXT:      %[[TILE:.*]] = tensor.extract_slice %arg0[
// CHECK-NEXT:      linalg.fill {{.*}} outs(%[[TILE]]
// CHECK-NEXT:    }
// CHECK-NEXT:    tensor.extract %arg0[
// PLAN:        @tiles:
// PLAN:          %extracted_slice lies in %arg0 [%arg3 : 2 : 1]
// PLAN:          %arg4 is always %arg0
// PLAN-NEXT:     %0 is always %arg0
// PLAN-NEXT:     %inserted_slice = tensor.insert_slice {{.*}} has nothing to move
func.func @tiles(%start: !T {bufferization.writable = true}, %v: i32, %n: index) -> i32 {
  %r = scf.for %i = %n to %n step %n iter_args(%t = %start) -> !T {
    %tile = tensor.extract_slice %t[%i] [2] [1] : !T to tensor<2xi32>
    %filled = linalg.fill ins(%v : i32) outs(%tile : tensor<2xi32>) -> tensor<2xi32>
    %u = tensor.insert_slice %filled into %t[%i] [2] [1] : tensor<2xi32> into !T
    scf.yield %u : !T
  }
  %x = tensor.extract %r[%n] : !T
  return %x : i32
}

// CHECK-LABEL: func.func @small_obstacle(
// CHECK:         braid_internal.copy %extracted_slice because slice_overwritten
// CHECK-NEXT:    tensor.insert %arg1 into %arg0[
// PLAN:          %extracted_slice is better copied
// PLAN-NEXT:   @small_obstacle:
// PLAN:          %inserted lies in %arg0
func.func @small_obstacle(%t: !T {bufferization.writable = true}, %v: i32, %i: index) -> i32 {
  %part = tensor.extract_slice %t[0] [2] [1] : !T to tensor<2xi32>
  %changed = tensor.insert %v into %t[%i] : !T
  %x = tensor.extract %part[%i] : tensor<2xi32>
  return %x : i32
}

// CHECK-LABEL: func.func private @callee(
// CHECK-SAME:    convention<writes = [0, 1], ignores = [1], returns = [0, 1, -1], views = [-1, -1, 2]>
// CHECK-NEXT:    tensor.insert %arg3 into %arg0[
func.func private @callee(%updated: !T, %overwritten: !T, %viewed: !T, %v: i32, %i: index) -> (!T, !T, tensor<2xi32>)
    attributes {braid_internal.convention = #braid_internal.convention<>} {
  %a = tensor.insert %v into %updated[%i] : !T
  %b = linalg.fill ins(%v : i32) outs(%overwritten : !T) -> !T
  %c = tensor.extract_slice %viewed[0] [2] [1] : !T to tensor<2xi32>
  return %a, %b, %c : !T, !T, tensor<2xi32>
}

// CHECK-LABEL: func.func @caller(
// CHECK-NEXT:    %[[COPY:.*]] = braid_internal.copy %arg0 because borrowed
// CHECK-NEXT:    %[[FRESH:.*]] = braid_internal.fresh %arg0 because borrowed
// CHECK-NEXT:    call @callee(%[[COPY]], %[[FRESH]], %arg0,
// PLAN:        @caller:
// PLAN:          %0#2 lies in %arg0 in part, read-only
func.func @caller(%t: !T, %v: i32, %i: index) {
  %r:3 = call @callee(%t, %t, %t, %v, %i) : (!T, !T, !T, i32, index) -> (!T, !T, tensor<2xi32>)
  return
}

// CHECK-LABEL: func.func @destination(
// CHECK:         %[[MARKED:.*]] = braid_internal.destination
// CHECK-NEXT:    tensor.expand_shape %[[MARKED]]
// PLAN:          %expanded lies in %0 reshaped
func.func @destination(%m: memref<4xi32>, %source: tensor<2x2xi32>) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !T
  %square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : !T into tensor<2x2xi32>
  %r = bufferization.materialize_in_destination %source in %square : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return
}

}
