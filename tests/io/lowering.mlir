// RUN: braid-opt %s --braid-lower-io --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @items
// CHECK:     %[[IO:.*]] = llvm.call @braidIoBeginWrite(
// CHECK-NOT: scf.if
// CHECK:     llvm.call @braidIoWriteScalar(%[[IO]],
// CHECK:     scf.if
// CHECK:       llvm.call @braidIoWriteArray(%[[IO]],
// CHECK:     } else {
// CHECK:     }
// CHECK-NOT: scf.if
// CHECK:     %[[STATUS:.*]] = llvm.call @braidIoEnd(%[[IO]])
// CHECK:     return %[[STATUS]]
func.func @items(%x: f32, %m: memref<?x8xi32>) -> i32 {
  %status = braid.write status (%x : f32, %m : memref<?x8xi32>)
  return %status : i32
}

// -----

func.func @tensor(%t: tensor<4xf32>) {
  // expected-error @+1 {{still has a tensor; run --braid-pipeline first}}
  braid.write (%t : tensor<4xf32>)
  return
}
