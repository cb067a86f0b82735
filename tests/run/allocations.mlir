// Sizes that come from input stop the program where they would corrupt it.

// DEFINE: %{run} = not braid-run %s 2>&1 --entry

// RUN: %{run} once --arg=-1 --arg=3 | FileCheck %s --check-prefix=NEGATIVE
// RUN: %{run} once --arg=4294967296 --arg=4294967296 | FileCheck %s --check-prefix=WRAPS
// RUN: echo 1 2 3 4 5 6 | braid-run %s --entry once --arg=2 --arg=3 | FileCheck %s --check-prefix=FITS
// RUN: braid-run %s --entry once --arg=0 --arg=4611686018427387904
// FITS: 4 5 6
func.func @once(%rows: index, %columns: index) {
  // NEGATIVE: allocations.mlir:[[@LINE+2]]: error: cannot allocate a buffer with a size of -1
  // WRAPS: allocations.mlir:[[@LINE+1]]: error: no memory for a buffer of 1.84467440737096e+19 elements
  %empty = tensor.empty(%rows, %columns) : tensor<?x?xf64>
  %full = braid.read (%empty : tensor<?x?xf64>)
  braid.write (%full : tensor<?x?xf64>)
  return
}

// RUN: env ASAN_OPTIONS=allocator_may_return_null=1:allow_user_poisoning=0:detect_container_overflow=0 \
// RUN:   %{run} refused --arg=100000000000000 | FileCheck %s --check-prefix=REFUSED
func.func @refused(%size: index) {
  // REFUSED: allocations.mlir:[[@LINE+1]]: error: no memory for a buffer of 100000000000000 elements
  %buffer = memref.alloc(%size) : memref<?xf64>
  braid.read (%buffer : memref<?xf64>)
  return
}

// RUN: %{run} reused --arg=4294967296 | FileCheck %s --check-prefix=REUSED
func.func @reused(%size: index) {
  affine.for %i = 0 to 2 {
    // REUSED: allocations.mlir:[[@LINE+1]]: error: no memory for a buffer of 1.8
    %empty = tensor.empty(%size, %size) : tensor<?x?xf64>
    %full = braid.read (%empty : tensor<?x?xf64>)
  }
  return
}
