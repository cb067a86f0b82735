// The internal ops read back as they are printed, in either form.

// RUN: braid-opt %s --mlir-print-local-scope | braid-opt --mlir-print-local-scope | FileCheck %s
// RUN: braid-opt %s --mlir-print-op-generic | braid-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @tensors(
// CHECK-SAME:  #braid_internal.convention<writes = [0], ignores = [0], returns = [0, -1], views = [-1, 1]>
func.func private @tensors(%t: tensor<?xi32>, %u: tensor<*xf32>) -> (tensor<?xi32>, tensor<*xf32>) attributes {
    braid_internal.convention = #braid_internal.convention<writes = [0], ignores = [0], returns = [0, -1], views = [-1, 1]>} {
  // CHECK-NEXT: %0 = braid_internal.copy %arg0 because still_needed {use = loc("use.mlir":1:2)} : tensor<?xi32>
  %0 = braid_internal.copy %t because still_needed {use = loc("use.mlir":1:2)} : tensor<?xi32>
  // CHECK-NEXT: %1 = braid_internal.fresh %arg1 because destination_in_use : tensor<*xf32>
  %1 = braid_internal.fresh %u because destination_in_use : tensor<*xf32>
  // CHECK-NEXT: %2 = braid_internal.discard %0 : tensor<?xi32>
  %2 = braid_internal.discard %0 : tensor<?xi32>
  // CHECK-NEXT: %3 = braid_internal.destination %2 : tensor<?xi32>
  %3 = braid_internal.destination %2 : tensor<?xi32>
  // CHECK-NEXT: %4 = braid_internal.give %3 because result : tensor<?xi32> to tensor<?xi32>
  %4 = braid_internal.give %3 because result : tensor<?xi32> to tensor<?xi32>
  // CHECK-NEXT: %5 = braid_internal.take %4 : tensor<?xi32>
  %5 = braid_internal.take %4 : tensor<?xi32>
  // CHECK-NEXT: braid_internal.keep_alive %1 : tensor<*xf32>
  braid_internal.keep_alive %1 : tensor<*xf32>
  return %5, %1 : tensor<?xi32>, tensor<*xf32>
}

// CHECK-LABEL: @memrefs(
func.func @memrefs(%n: index, %m: memref<?x2xi32, strided<[4, 1]>>, %v: !async.value<memref<2xi32>>) {
  // CHECK-NEXT: %0 = braid_internal.alloc(%arg0) because no_spare : memref<?x2xi32, 1>
  %0 = braid_internal.alloc(%n) because no_spare : memref<?x2xi32, 1>
  // CHECK-NEXT: braid_internal.memcpy %arg1, %0 because layout : memref<?x2xi32, strided<[4, 1]>> to memref<?x2xi32, 1>
  braid_internal.memcpy %m, %0 because layout : memref<?x2xi32, strided<[4, 1]>> to memref<?x2xi32, 1>
  // CHECK-NEXT: %1 = braid_internal.give %0 because kept_memref : memref<?x2xi32, 1> to memref<?x2xi32>
  %1 = braid_internal.give %0 because kept_memref : memref<?x2xi32, 1> to memref<?x2xi32>
  // CHECK-NEXT: %2 = braid_internal.take %arg2 because allocating_op : !async.value<memref<2xi32>>
  %2 = braid_internal.take %v because allocating_op : !async.value<memref<2xi32>>
  return
}
