// RUN: not braid-run %s --plan-memory --arg=-4 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: braid-opt %s --braid-plan-memory=arena=argument --verify-diagnostics

// expected-error @below {{cannot publish the size of the workspace: @main_workspace_size exists already}}
func.func @main(%n: index) {
  %c8 = arith.constant 8 : index
  %size = arith.minsi %n, %c8 : index
  // NEGATIVE: errors.mlir:[[@LINE+1]]: error: cannot allocate a buffer with a size of -4
  %m = memref.alloc(%size) : memref<?xi32>
  %any = memref.cast %m : memref<?xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

func.func private @printMemrefI32(memref<*xi32>)
func.func private @main_workspace_size()
