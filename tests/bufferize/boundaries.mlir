// RUN: braid-opt %s --braid-bufferize | FileCheck %s

// CHECK: func.func private @external(memref<4xf32>) -> memref<4xf32>
func.func private @external(tensor<4xf32>) -> tensor<4xf32>
func.func private @scribble(tensor<4xf32> {bufferization.access = "read-write"})

// An argument is borrowed: never written, freed or returned.
// CHECK-LABEL: @borrowed(%arg0: memref<4xf32>
// CHECK:         %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %arg0, %[[COPY]]
// CHECK-NEXT:    memref.store %arg1, %[[COPY]]
// CHECK-NEXT:    %[[SAME:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %arg0, %[[SAME]]
// CHECK-NEXT:    return %[[COPY]], %[[SAME]]
func.func @borrowed(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %u, %t : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @calls_external
// CHECK-NEXT:    %[[A:.*]] = call @external(%arg0)
// CHECK-NEXT:    %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %[[A]], %[[COPY]]
// CHECK-NEXT:    call @scribble(%[[COPY]])
// CHECK-NEXT:    memref.dealloc %[[COPY]]
// CHECK-NEXT:    %[[B:.*]] = call @external(%[[A]])
// CHECK-NEXT:    memref.dealloc %[[A]]
// CHECK-NEXT:    return %[[B]]
func.func @calls_external(%t: tensor<4xf32>) -> tensor<4xf32> {
  %a = call @external(%t) : (tensor<4xf32>) -> tensor<4xf32>
  call @scribble(%a) : (tensor<4xf32>) -> ()
  %b = call @external(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// CHECK-LABEL: @layout(%arg0: memref<2x3xf32, #{{.*}}> {
func.func @layout(%t: tensor<2x3xf32> {bufferization.buffer_layout = affine_map<(i, j) -> (j, i)>}, %i: index) -> f32 {
  %x = tensor.extract %t[%i, %i] : tensor<2x3xf32>
  return %x : f32
}

// A copy stays in the memory space of its source, and a result leaves it.
// CHECK-LABEL: @memory_space
// CHECK-COUNT-2: memref.alloc() {{.*}} : memref<4xf32, 3>
// CHECK:         memref.copy %{{.*}} : memref<4xf32, 3> to memref<4xf32>
// CHECK-NEXT:    memref.dealloc %{{.*}} : memref<4xf32, 3>
func.func @memory_space(%x: f32, %i: index) -> (f32, tensor<4xf32>) {
  %shared = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%shared : tensor<4xf32>) -> tensor<4xf32>
  %b = tensor.insert %x into %a[%i] : tensor<4xf32>
  %y = tensor.extract %a[%i] : tensor<4xf32>
  return %y, %b : f32, tensor<4xf32>
}

// A memref that the program frees itself is not freed again.
// CHECK-LABEL: @given_away
// CHECK:         memref.dealloc
// CHECK-NEXT:    return
// CHECK-NOT:     memref.dealloc
func.func @given_away(%x: f32) {
  %t = tensor.from_elements %x : tensor<1xf32>
  %m = bufferization.to_buffer %t : tensor<1xf32> to memref<1xf32>
  memref.dealloc %m : memref<1xf32>
  return
}
