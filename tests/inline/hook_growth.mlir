// The LLVM dialect marks the life of each slot at each return, which counts as growth.
// RUN: braid-opt %s --braid-inline=max-growth=5 | FileCheck %s

// The input has 34 ops and each copy adds 64, so three would pass the limit.
llvm.func @slots(%x: i32, %out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p0 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p0, %out : !llvm.ptr, !llvm.ptr
  %p1 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p1, %out : !llvm.ptr, !llvm.ptr
  %p2 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p2, %out : !llvm.ptr, !llvm.ptr
  %p3 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p3, %out : !llvm.ptr, !llvm.ptr
  %p4 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p4, %out : !llvm.ptr, !llvm.ptr
  %p5 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p5, %out : !llvm.ptr, !llvm.ptr
  %p6 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p6, %out : !llvm.ptr, !llvm.ptr
  %p7 = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %p7, %out : !llvm.ptr, !llvm.ptr
  llvm.switch %x : i32, ^a [1: ^b, 2: ^c, 3: ^d]
^a:
  llvm.store %x, %p0 : i32, !llvm.ptr
  llvm.return
^b:
  llvm.store %x, %p1 : i32, !llvm.ptr
  llvm.return
^c:
  llvm.store %x, %p2 : i32, !llvm.ptr
  llvm.return
^d:
  llvm.store %x, %p3 : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL:   llvm.func @main
// CHECK:           llvm.intr.lifetime.end
// CHECK-COUNT-3:   llvm.call @slots
llvm.func @main(%x: i32, %out: !llvm.ptr) {
  llvm.call @slots(%x, %out) : (i32, !llvm.ptr) -> ()
  llvm.call @slots(%x, %out) : (i32, !llvm.ptr) -> ()
  llvm.call @slots(%x, %out) : (i32, !llvm.ptr) -> ()
  llvm.call @slots(%x, %out) : (i32, !llvm.ptr) -> ()
  llvm.return
}
