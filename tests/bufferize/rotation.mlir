// RUN: braid-opt %s --braid-bufferize=strict-loops | FileCheck %s

#id = affine_map<(i) -> (i)>
#flip = affine_map<(i) -> (7 - i)>
#reverse = {indexing_maps = [#flip, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: @two_buffers
// CHECK:         %[[A:.*]] = memref.alloc
// CHECK:         %[[B:.*]] = memref.alloc
// CHECK:         %[[R:.*]]:2 = scf.for {{.*}} iter_args(%[[OLD:.*]] = %[[A]], %[[NEW:.*]] = %[[B]])
// CHECK-NEXT:      linalg.generic {{.*}} ins(%[[OLD]] : {{.*}}) outs(%[[NEW]] :
// CHECK:           scf.yield %[[NEW]], %[[OLD]]
// CHECK-NEXT:    } {app.tag}
// CHECK-NEXT:    memref.dealloc %[[R]]#1
// CHECK-NEXT:    return %[[R]]#0
func.func @two_buffers(%n: index, %x: f32) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  // As after CSE and hoisting, one empty tensor serves both writes.
  %empty = tensor.empty() : tensor<8xf32>
  %start = linalg.fill ins(%x : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
    %next = linalg.generic #reverse ins(%t : tensor<8xf32>) outs(%empty : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  } {app.tag}
  return %r : tensor<8xf32>
}

// An elementwise step needs one buffer, which the loop need not even carry.
// CHECK-LABEL: @one_buffer
// CHECK:         %[[A:.*]] = memref.alloc
// CHECK-NOT:     memref.alloc
// CHECK:         affine.for
// CHECK-NEXT:      linalg.exp ins(%{{.*}} : {{.*}}) outs(%[[A]] :
// CHECK-NOT:     memref.dealloc
// CHECK:         return
func.func @one_buffer(%x: f32) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %start = linalg.fill ins(%x : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %r = affine.for %i = 0 to 10 iter_args(%t = %start) -> tensor<8xf32> {
    %next = linalg.exp ins(%t : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
    affine.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @old_or_new
// CHECK-COUNT-2: memref.alloc
// CHECK-NOT:     memref.alloc
// CHECK:         scf.for {{.*}} iter_args(%[[OLD:.*]] = %{{.*}}, %[[NEW:.*]] = %{{.*}})
// CHECK:           scf.if
// CHECK-NEXT:        scf.yield %[[NEW]], %[[OLD]]
// CHECK-NEXT:      else
// CHECK-NEXT:        scf.yield %[[OLD]], %[[NEW]]
func.func @old_or_new(%n: index, %x: f32) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : tensor<8xf32>
  %start = linalg.fill ins(%x : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
    %new = linalg.generic #reverse ins(%t : tensor<8xf32>) outs(%empty : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<8xf32>
    %score = tensor.extract %new[%c1] : tensor<8xf32>
    %better = arith.cmpf ogt, %score, %x : f32
    %kept = arith.select %better, %new, %t : tensor<8xf32>
    %next = tensor.insert %score into %kept[%i] : tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// The tile is computed where it is going, and a sum starts from a fill.
// CHECK-LABEL: @tiles
// CHECK:         scf.for
// CHECK-NEXT:      %[[TILE:.*]] = memref.subview
// CHECK-NEXT:      linalg.exp ins({{.*}}) outs(%[[TILE]] :
// CHECK:           linalg.fill
// CHECK-NEXT:      linalg.dot
func.func @tiles(%n: index, %in: tensor<2xf32>, %start: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0.0> : tensor<f32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
    %empty = tensor.empty() : tensor<2xf32>
    %tile = linalg.exp ins(%in : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
    %next = tensor.insert_slice %tile into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    %box = linalg.dot ins(%next, %next : tensor<8xf32>, tensor<8xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
    %norm = tensor.extract %box[] : tensor<f32>
    vector.print %norm : f32
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// A slice that an inner loop updates stays where it is.
// CHECK-LABEL: @slice_through_loop
// CHECK-NOT:     memref.alloc
// CHECK:         %[[ROW:.*]] = memref.subview %arg2
// CHECK:           memref.store %arg1, %[[ROW]]
// CHECK-NOT:     memref.copy
// CHECK:         memref.load %arg2
func.func @slice_through_loop(%n: index, %x: f32, %start: tensor<4x8xf32> {bufferization.writable = true}) -> f32 {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<4x8xf32> {
    %row = tensor.extract_slice %t[%i, 0] [1, 8] [1, 1] : tensor<4x8xf32> to tensor<8xf32>
    %full = scf.for %j = %c1 to %n step %c1 iter_args(%u = %row) -> tensor<8xf32> {
      %v = tensor.insert %x into %u[%j] : tensor<8xf32>
      scf.yield %v : tensor<8xf32>
    }
    %next = tensor.insert_slice %full into %t[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    scf.yield %next : tensor<4x8xf32>
  }
  %y = tensor.extract %r[%c1, %c1] : tensor<4x8xf32>
  return %y : f32
}

// One half is updated from the other, where it lies.
// CHECK-LABEL: @halves
func.func @halves(%n: index, %start: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
    %low = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %high = tensor.extract_slice %t[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %sum = linalg.add ins(%low, %high : tensor<4xf32>, tensor<4xf32>) outs(%low : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %sum into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// The second slot is read before the first is updated, so they may be one buffer.
// CHECK-LABEL: @updated_twin
func.func @updated_twin(%n: index, %a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%t = %a, %u = %b) -> (tensor<8xf32>, tensor<8xf32>) {
    %x = tensor.extract %u[%c1] : tensor<8xf32>
    %next = tensor.insert %x into %t[%i] : tensor<8xf32>
    scf.yield %next, %next : tensor<8xf32>, tensor<8xf32>
  }
  return %r#0 : tensor<8xf32>
}

// Outside callers keep their convention, and the loop lends the body a buffer.
// CHECK:       func.func private @step.body(%{{.*}}: memref<?xf32>, %{{.*}}: memref<?xf32>)
// CHECK-LABEL: func.func @step(%arg0: memref<?xf32>) -> memref<?xf32>
// CHECK:         call @step.body
// CHECK-LABEL: @public_step
// CHECK:         scf.for
// CHECK-NEXT:      func.call @step.body
func.func @step(%t: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  %empty = tensor.empty(%size) : tensor<?xf32>
  %temporary = linalg.exp ins(%t : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %next = linalg.abs ins(%temporary : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %next : tensor<?xf32>
}
func.func @public_step(%n: index, %start: tensor<?xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<?xf32> {
    %next = func.call @step(%t) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
