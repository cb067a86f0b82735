// RUN: braid-opt %s --braid-inline | FileCheck %s --implicit-check-not=@fill

gpu.module @kernels {
  func.func private @fill(%m: memref<?xindex>) {
    %i = gpu.thread_id x
    memref.store %i, %m[%i] : memref<?xindex>
    return
  }
  // CHECK-LABEL: gpu.func @kernel
  // CHECK: memref.store
  gpu.func @kernel(%m: memref<?xindex>) kernel {
    func.call @fill(%m) : (memref<?xindex>) -> ()
    gpu.return
  }
}

func.func private @fill(%m: memref<?xindex>, %i: index) {
  %slot = memref.alloca() : memref<index>
  memref.store %i, %slot[] : memref<index>
  %x = memref.load %slot[] : memref<index>
  memref.store %x, %m[%i] : memref<?xindex>
  return
}

// Each thread keeps a slot of its own.
// CHECK-LABEL: func @launch
// CHECK-NEXT: gpu.launch
// CHECK-NEXT: memref.alloca
func.func @launch(%m: memref<?xindex>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    func.call @fill(%m, %tx) : (memref<?xindex>, index) -> ()
    gpu.terminator
  }
  return
}
