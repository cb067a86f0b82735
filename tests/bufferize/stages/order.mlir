// A stage takes only what the one before it can have left.

// RUN: rm -rf %t && split-file %s %t
// DEFINE: %{refuses} = not braid-opt 2>> %t/errors

// RUN: %{refuses} %t/plain.mlir --braid-bufferize-in-place
// CHECK: error: --braid-bufferize-in-place needs the output of --braid-bufferize-prepare
// RUN: %{refuses} %t/plain.mlir --braid-bufferize-prepare --braid-bufferize-to-memref
// CHECK: error: --braid-bufferize-to-memref needs the output of --braid-bufferize-in-place
// RUN: %{refuses} %t/plain.mlir --braid-bufferize-prepare --braid-bufferize-in-place --braid-bufferize-storage
// CHECK: error: --braid-bufferize-storage needs the output of --braid-bufferize-to-memref
// RUN: %{refuses} %t/plain.mlir --braid-bufferize --braid-bufferize-finalize
// CHECK: error: --braid-bufferize-finalize needs the output of --braid-bufferize-storage

// RUN: %{refuses} %t/plain.mlir --braid-bufferize-prepare --braid-bufferize
// CHECK: error: 'braid_internal.give' op is the bufferizer's own, and cannot be in its input
// RUN: %{refuses} %t/early_alloc.mlir --braid-bufferize-prepare
// CHECK: error: 'braid_internal.alloc' op is the bufferizer's own, and cannot be in its input

// RUN: %{refuses} %t/early_alloc.mlir --braid-bufferize-in-place
// CHECK: error: 'braid_internal.alloc' op cannot be in the output of --braid-bufferize-prepare
// RUN: %{refuses} %t/late_tensor.mlir --braid-bufferize-storage
// CHECK: error: 'tensor.empty' op cannot be in the output of --braid-bufferize-to-memref
// RUN: %{refuses} %t/late_give.mlir --braid-bufferize-finalize
// CHECK: error: 'braid_internal.give' op cannot be in the output of --braid-bufferize-storage

// RUN: FileCheck %s < %t/errors

//--- plain.mlir
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  return %t : tensor<4xi32>
}

//--- early_alloc.mlir
module attributes {braid_internal.stage = "prepare"} {
  func.func @f() {
    %m = braid_internal.alloc() because new_tensor : memref<4xi32>
    return
  }
}

//--- late_tensor.mlir
module attributes {braid_internal.stage = "to-memref"} {
  func.func @f() {
    %t = tensor.empty() : tensor<4xi32>
    return
  }
}

//--- late_give.mlir
module attributes {braid_internal.stage = "storage"} {
  func.func @f(%m: memref<4xi32>) {
    %given = braid_internal.give %m because result : memref<4xi32> to memref<4xi32>
    return
  }
}
