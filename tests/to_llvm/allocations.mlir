// RUN: braid-opt %s --braid-to-llvm | FileCheck %s --implicit-check-not=braidFailAllocation --check-prefix=PLAIN
// RUN: braid-opt %s --braid-to-llvm=check-allocations | FileCheck %s
// RUN: env ASAN_OPTIONS=allocator_may_return_null=1:allow_user_poisoning=0:detect_container_overflow=0 \
// RUN:   not braid-run %s --no-pipeline --entry=grow --arg=-2 2>&1 | FileCheck %s --check-prefix=OUT
// RUN: braid-run %s --no-pipeline --entry=grow --arg=8

// PLAIN: llvm.call @malloc

// CHECK-LABEL: llvm.func @grow
// CHECK:         llvm.call @malloc
// CHECK:         llvm.call @braidFailAllocation
func.func @grow(%size: index) {
  %small = memref.alloc() : memref<4xf32>
  // OUT: allocations.mlir:[[@LINE+1]]: error: cannot allocate a buffer with a size of -2
  %large = memref.realloc %small(%size) : memref<4xf32> to memref<?xf32>
  memref.dealloc %large : memref<?xf32>
  return
}
