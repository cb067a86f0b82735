// RUN: braid-opt %s --braid-inline="default-pipeline=" | FileCheck %s --implicit-check-not=ssa.copy --implicit-check-not=unrealized

// The LLVM dialect's hooks all run: they mark lifetimes and keep `noalias`.

llvm.func @copy(%from: !llvm.ptr {llvm.noalias}, %to: !llvm.ptr {llvm.noalias}) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.store %x, %to : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @hooks
// CHECK:         %[[SLOT:.*]] = llvm.alloca
// CHECK:       ^bb1:
// CHECK-COUNT-2: llvm.intr.experimental.noalias.scope.decl
// CHECK:         llvm.intr.lifetime.start {{.*}}%[[SLOT]]
// CHECK:         llvm.load %arg0 {alias_scopes
// CHECK:         llvm.intr.lifetime.end {{.*}}%[[SLOT]]
llvm.func @hooks(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.br ^loop
^loop:
  llvm.call @copy(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.br ^loop
}

// An operand with many uses is treated no differently.
// CHECK-LABEL: func @many_uses
// CHECK:         llvm.load %arg0 {alias_scopes
llvm.func @sink(...)
llvm.func @many_uses(%a: !llvm.ptr, %b: !llvm.ptr) {
  llvm.call @sink(%a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a, %a) vararg(!llvm.func<void (...)>)
    : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr,
       !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.call @copy(%a, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @set(%p: !llvm.ptr {llvm.byval = i32}, %x: i32) {
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: func @by_value
// CHECK:         %[[COPY:.*]] = llvm.alloca
// CHECK:         "llvm.intr.memcpy"(%[[COPY]], %arg0,
// CHECK-NEXT:    llvm.store %arg1, %[[COPY]]
llvm.func @by_value(%p: !llvm.ptr, %x: i32) {
  llvm.call @set(%p, %x) : (!llvm.ptr, i32) -> ()
  llvm.return
}

llvm.func @external(!llvm.ptr)
llvm.func @tail(%p: !llvm.ptr) {
  llvm.call tail @external(%p) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func @must_tail(%p: !llvm.ptr) {
  llvm.call musttail @external(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// A tail call may not be given a pointer into its caller's frame.
// CHECK-LABEL: func @tail_calls
// CHECK:         llvm.call @external
// CHECK-NEXT:    llvm.call @must_tail
llvm.func @tail_calls(%n: i32) {
  %p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.call @tail(%p) : (!llvm.ptr) -> ()
  llvm.call @must_tail(%p) : (!llvm.ptr) -> ()
  llvm.return
}
