// The program's own allocation is freed whether or not a check leaves its block early.

// RUN: braid-run %s --arg=0 --stats 2>&1 | FileCheck %s --match-full-lines --check-prefixes=CHECK,PASSES
// RUN: braid-run %s --arg=3 --stats 2>&1 | FileCheck %s --match-full-lines --check-prefixes=CHECK,FAILS

// PASSES:      0 0 0 0
// PASSES-NEXT: 0
// FAILS-NOT:   3 3 3 3
// FAILS:       3
// CHECK:       allocations: 1
// CHECK-NEXT:  frees: 1
func.func @main(%v: i32) {
  %status = braid.guard {
    %m = memref.alloc() : memref<4xi32>
    linalg.fill ins(%v : i32) outs(%m : memref<4xi32>)
    braid.check %v
    braid.write (%m : memref<4xi32>)
  }
  braid.write (%status : i32)
  return
}
