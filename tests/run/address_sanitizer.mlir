// A sanitized braid-run checks the compiled program's own loads and stores.
// DEFINE: %{run} = env ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0 braid-run %s --no-pipeline
// CHECK: ERROR: AddressSanitizer: [[KIND]]

// RUN: not %{run} --entry=freed 2>&1 | FileCheck %s -DKIND=heap-use-after-free
func.func @freed() -> i32 {
  %seven = arith.constant 7 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %seven, %cell[] : memref<i32>
  memref.dealloc %cell : memref<i32>
  %x = memref.load %cell[] : memref<i32>
  return %x : i32
}

// RUN: not %{run} --entry=freed_in_coroutine 2>&1 | FileCheck %s -DKIND=heap-use-after-free
func.func @freed_in_coroutine() {
  %seven = arith.constant 7 : i32
  %cell = memref.alloc() : memref<i32>
  %outer = braid.execute {
    %inner = braid.execute {
      memref.dealloc %cell : memref<i32>
    }
    braid.await %inner : !braid.token
    memref.store %seven, %cell[] : memref<i32>
  }
  braid.await %outer : !braid.token
  return
}

// RUN: %{run} --entry=heap --arg=3 | grep -x 7
// RUN: not %{run} --entry=heap --arg=4 2>&1 | FileCheck %s -DKIND=heap-buffer-overflow
func.func @heap(%i: index) -> i32 {
  %seven = arith.constant 7 : i32
  %row = memref.alloc() : memref<4xi32>
  memref.store %seven, %row[%i] : memref<4xi32>
  %x = memref.load %row[%i] : memref<4xi32>
  memref.dealloc %row : memref<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=stack --arg=3 | grep -x 7
// RUN: not %{run} --entry=stack --arg=4 2>&1 | FileCheck %s -DKIND=stack-buffer-overflow
func.func @stack(%i: index) -> i32 {
  %seven = arith.constant 7 : i32
  %row = memref.alloca() : memref<4xi32>
  memref.store %seven, %row[%i] : memref<4xi32>
  %x = memref.load %row[%i] : memref<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=global --arg=3 | grep -x 7
// RUN: not %{run} --entry=global --arg=4 2>&1 | FileCheck %s -DKIND=global-buffer-overflow
memref.global "private" constant @table : memref<4xi32> = dense<[1, 3, 5, 7]>
func.func @global(%i: index) -> i32 {
  %row = memref.get_global @table : memref<4xi32>
  %x = memref.load %row[%i] : memref<4xi32>
  return %x : i32
}
