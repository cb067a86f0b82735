// Every lit test runs with new and freed memory filled with garbage, small blocks included.
// RUN: braid-run %s | FileCheck %s --match-full-lines
// CHECK:      90
// CHECK-NEXT: -91

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

func.func @main() -> (i8, i8) {
  %size = arith.constant 64 : i64
  %one = arith.constant 1 : i8
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  // The allocator keeps its links at the start of a free block.
  %middle = llvm.getelementptr %block[40] : (!llvm.ptr) -> !llvm.ptr, i8
  %new = llvm.load volatile %middle : !llvm.ptr -> i8
  llvm.store volatile %one, %middle : i8, !llvm.ptr
  llvm.call @free(%block) : (!llvm.ptr) -> ()
  %freed = llvm.load volatile %middle : !llvm.ptr -> i8
  return %new, %freed : i8, i8
}
