// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s < %t
// RUN: braid-run %s --no-pipeline | FileCheck %s --check-prefix=OUT
// RUN: braid-run %t --no-pipeline | FileCheck %s --check-prefix=OUT

llvm.func @add(%x: i64, %total: !llvm.ptr) {
  %count = llvm.mlir.constant(128 : i64) : i64
  %slot = llvm.alloca %count x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %x, %slot : i64, !llvm.ptr
  %y = llvm.load volatile %slot : !llvm.ptr -> i64
  %before = llvm.atomicrmw add %total, %y monotonic : !llvm.ptr, i64
  llvm.return
}

// The slots of all iterations together would overflow the stack.
// CHECK:      scf.parallel
// CHECK-NOT:    llvm.alloca
// CHECK:        llvm.intr.stacksave
// CHECK-NEXT:   llvm.alloca
// CHECK:        llvm.intr.stackrestore
// OUT: 4999950000
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 100000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %zero, %total : i64, !llvm.ptr
  scf.parallel (%i) = (%c0) to (%end) step (%c1) {
    %x = arith.index_cast %i : index to i64
    llvm.call @add(%x, %total) : (i64, !llvm.ptr) -> ()
  }
  %sum = llvm.load %total : !llvm.ptr -> i64
  return %sum : i64
}
