// RUN: braid-run %s -O0 | FileCheck %s
// RUN: braid-run %s -O1 --no-optimize | FileCheck %s
// RUN: braid-run %s -O2 --fast-math | FileCheck %s
// CHECK: 42
// CHECK-NOT: 42

// RUN: braid-run %s --repeat=3 | FileCheck %s --check-prefix=THRICE
// THRICE-COUNT-3: 42

// RUN: not braid-run %s -O4 2>&1 | FileCheck %s --check-prefix=LEVEL
// LEVEL: error: the level must be from -O0 to -O3, not -O4
// RUN: not braid-run %s --repeat=0 2>&1 | FileCheck %s --check-prefix=NEVER
// NEVER: error: --repeat must be at least 1
// RUN: not braid-run %s --fast-math --no-optimize 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: --fast-math is an option of the optimizer

// A task that awaits is a coroutine, which LLVM must split at every level, with its stack.
func.func @main() -> i32 {
  %first, %half = async.execute -> !async.value<i32> {
    %x = arith.constant 21 : i32
    async.yield %x : i32
  }
  %second, %whole = async.execute -> !async.value<i32> {
    %cell = memref.alloca() : memref<i32>
    %own = arith.constant 21 : i32
    memref.store %own, %cell[] : memref<i32>
    %x = async.await %half : !async.value<i32>
    %kept = memref.load %cell[] : memref<i32>
    %sum = arith.addi %x, %kept : i32
    async.yield %sum : i32
  }
  %r = async.await %whole : !async.value<i32>
  return %r : i32
}
