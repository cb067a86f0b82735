// RUN: braid-opt %s --braid-lower-arrays | FileCheck %s

// A function has one frame, outside its loops; a parallel body has its own.
// CHECK-LABEL: func.func @frames
// CHECK: llvm.alloca
// CHECK-NOT: llvm.alloca
// CHECK: scf.for
// CHECK-NOT: llvm.alloca
// CHECK: llvm.call @braidTranspose
// CHECK-NOT: llvm.alloca
// CHECK: llvm.call @braidTranspose
// CHECK: scf.forall
// CHECK: llvm.alloca
// CHECK: llvm.call @braidTranspose
// CHECK: llvm.func @braidTranspose(!llvm.ptr, !llvm.ptr, !llvm.ptr, i32)
!m = memref<?x?xf32>
func.func @frames(%a: !m, %b: !m, %n: index) {
  scf.for %i = %n to %n step %n {
    braid.transpose %a into %b : (!m, !m) -> ()
    braid.transpose %b into %a : (!m, !m) -> ()
  }
  scf.forall (%i) in (%n) {
    braid.transpose %a into %b : (!m, !m) -> ()
  }
  return
}
