// RUN: braid-opt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics | FileCheck %s
// RUN: sed -e 's/scf\.while/braid.while/' -e 's/scf\.condition/braid.condition/' -e 's/scf\.yield %%acc/braid.yield %%acc/' %S/loops/do_while_reset.mlir \
// RUN:   | braid-opt --one-shot-bufferize | env LSAN_OPTIONS=detect_leaks=0 braid-run - --no-pipeline | FileCheck %s --check-prefix=RESET --match-full-lines

// Upstream's bufferizer frees nothing.
// RESET:      439349
// RESET-NEXT: 337118
// RESET-NEXT: 106088

// The regions differ in arity, order and types, and nothing is copied.
// CHECK-LABEL: @in_place
// CHECK-NOT:     memref.copy
// CHECK:         braid.while
// CHECK-NOT:     memref.copy
// CHECK:           braid.yield
// CHECK-NEXT:    } attributes {app.tag}
func.func @in_place(%start: tensor<8xf32>, %other: tensor<8xf32>, %i: index, %limit: f32) -> f32 {
  %r:3 = braid.while (%a = %start, %b = %other) : (tensor<8xf32>, tensor<8xf32>) -> (f32, tensor<8xf32>, tensor<8xf32>) {
    %x = tensor.extract %a[%i] : tensor<8xf32>
    %more = arith.cmpf olt, %x, %limit : f32
    braid.condition(%more) %x, %b, %a : f32, tensor<8xf32>, tensor<8xf32>
  } do {
  ^bb0(%x: f32, %b: tensor<8xf32>, %a: tensor<8xf32>):
    %next = tensor.insert %x into %b[%i] : tensor<8xf32>
    braid.yield %a, %next : tensor<8xf32>, tensor<8xf32>
  } attributes {app.tag}
  return %r#0 : f32
}

// -----

func.func @unranked(%t: tensor<*xf32> {bufferization.writable = true}, %more: i1) {
  // expected-error @below {{needs ranked tensors to be bufferized, but carries 'tensor<*xf32>'}}
  braid.while (%a = %t) : (tensor<*xf32>) -> tensor<*xf32> {
    braid.condition(%more) %a : tensor<*xf32>
  } do {
  ^bb0(%a: tensor<*xf32>):
    braid.yield %a : tensor<*xf32>
  }
  return
}

// -----

// The slice is replaced by a copy that the analysis never saw. It is still from
// outside the loop, and its cast must not be written in the next iteration.
// CHECK-LABEL: @copied_slice
// CHECK:         braid.while
// CHECK:           memref.store
// CHECK:           %[[OWN:.*]] = memref.alloc
// CHECK:           memref.copy %{{.*}}, %[[OWN]]
// CHECK:           braid.condition(%{{.*}}) %[[OWN]]
func.func @copied_slice(%whole: tensor<4xf32>, %start: tensor<?xf32>, %part: tensor<2xf32>, %x: f32, %i: index)
    -> (tensor<4xf32>, tensor<?xf32>) {
  %slice = tensor.extract_slice %whole[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %changed = tensor.insert_slice %part into %whole[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %r = braid.while (%a = %start) : (tensor<?xf32>) -> tensor<?xf32> {
    %next = tensor.insert %x into %a[%i] : tensor<?xf32>
    %c0 = arith.constant 0 : index
    %y = tensor.extract %next[%c0] : tensor<?xf32>
    %more = arith.cmpf olt, %y, %x : f32
    %cast = tensor.cast %slice : tensor<2xf32> to tensor<?xf32>
    braid.condition(%more) %cast : tensor<?xf32>
  } do {
  ^bb0(%a: tensor<?xf32>):
    braid.yield %a : tensor<?xf32>
  }
  return %changed, %r : tensor<4xf32>, tensor<?xf32>
}

// -----

// The rows of the slice are not dense, which no cast can change.
// CHECK-LABEL: @narrower_rows
// CHECK:         memref.subview
// CHECK:         memref.copy %{{.*}}, %[[DENSE:.*]] : memref<3x?xi64, strided<[?, 1]>> to memref<3x?xi64>
// CHECK-NEXT:    braid.yield %[[DENSE]]
func.func @narrower_rows(%n: index, %more: i1) {
  %start = tensor.empty(%n) : tensor<3x?xi64>
  %r = braid.while (%t = %start) : (tensor<3x?xi64>) -> tensor<3x?xi64> {
    braid.condition(%more) %t : tensor<3x?xi64>
  } do {
  ^bb0(%t: tensor<3x?xi64>):
    %part = tensor.extract_slice %t[0, 0] [3, 4] [1, 1] : tensor<3x?xi64> to tensor<3x4xi64>
    %next = tensor.cast %part : tensor<3x4xi64> to tensor<3x?xi64>
    braid.yield %next : tensor<3x?xi64>
  }
  return
}
