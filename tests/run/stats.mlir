// RUN: braid-run %s --no-pipeline --stats 2>%t | count 0
// RUN: FileCheck %s --match-full-lines < %t
// RUN: braid-run %s --no-pipeline 2>&1 | count 0

// CHECK: compile time: {{[0-9.]+}} s
// CHECK-NEXT: run time: {{[0-9.]+}} s
// CHECK-NEXT: allocations: 5
// CHECK-NEXT: frees: 5
// CHECK-NEXT: copies: 7
// The first buffer and its reallocation: 10 and 100 elements of 4 bytes.
// CHECK-NEXT: peak bytes: 440
// CHECK-NEXT: tasks: 3
// CHECK-NEXT: task objects leaked: 0
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %kept = memref.alloc(%c10) : memref<?xf32>
  scf.for %i = %c0 to %c3 step %c1 {
    %done = async.execute {
      %brief = memref.alloc(%c10) {alignment = 64} : memref<?xf32>
      memref.copy %kept, %brief : memref<?xf32> to memref<?xf32>
      linalg.copy ins(%brief : memref<?xf32>) outs(%kept : memref<?xf32>)
      memref.dealloc %brief : memref<?xf32>
      async.yield
    }
    async.await %done : !async.token
  }
  %grown = memref.realloc %kept : memref<?xf32> to memref<100xf32>
  memref.dealloc %grown : memref<100xf32>
  return
}
