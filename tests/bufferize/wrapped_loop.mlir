// RUN: braid-opt %s --braid-bufferize | FileCheck %s

// The loop lies in a block without a terminator. No iteration may write %t, and each frees its copy.
// CHECK:      %[[SHARED:.*]] = memref.alloc
// CHECK:      omp.loop_nest
// CHECK-NEXT:   %[[OWN:.*]] = memref.alloc
// CHECK-NEXT:   memref.copy %[[SHARED]], %[[OWN]]
// CHECK-NEXT:   memref.store %{{.*}}, %[[OWN]]
// CHECK:        memref.dealloc %[[OWN]]
// CHECK:        omp.yield
// CHECK:      memref.dealloc %[[SHARED]]
func.func @wrapped(%from: index, %to: index, %x: f32, %y: f32) {
  %t = tensor.from_elements %x, %x : tensor<2xf32>
  omp.wsloop {
    omp.loop_nest (%i) : index = (%from) to (%to) step (%from) {
      %u = tensor.insert %y into %t[%i] : tensor<2xf32>
      %first = tensor.extract %u[%from] : tensor<2xf32>
      vector.print %first : f32
      omp.yield
    }
  }
  return
}
