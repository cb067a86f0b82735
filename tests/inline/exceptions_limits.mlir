// RUN: braid-opt %s --split-input-file --braid-inline=max-cost=8 | FileCheck %s

llvm.func @personality(...) -> i32
llvm.func @use(!llvm.ptr)

llvm.func @dynamic(%n: i32) {
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.call @use(%slot) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @large() {
  %n = llvm.mlir.constant(60000 : i32) : i32
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.call @use(%slot) : (!llvm.ptr) -> ()
  llvm.return
}

// An exception passes by the end of a slot's life, so two would not overlap.
// CHECK-LABEL: llvm.func @stack
// CHECK:         llvm.invoke @dynamic
// CHECK:         llvm.invoke @use
// CHECK:         llvm.invoke @large
llvm.func @stack(%n: i32) attributes {personality = @personality} {
  llvm.invoke @dynamic(%n) to ^first unwind ^pad : (i32) -> ()
^first:
  llvm.invoke @large() to ^second unwind ^pad : () -> ()
^second:
  llvm.invoke @large() to ^done unwind ^pad : () -> ()
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^done:
  llvm.return
}

// -----

llvm.func @personality(...) -> i32
llvm.func @may_throw()
llvm.func @llvm.trap()
llvm.mlir.global external constant @type_info() : !llvm.ptr

llvm.func internal @inner() attributes {personality = @personality} {
  %type = llvm.mlir.addressof @type_info : !llvm.ptr
  llvm.invoke @may_throw() to ^done unwind ^pad : () -> ()
^pad:
  %e = llvm.landingpad (catch %type : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %e : !llvm.struct<(ptr, i32)>
^done:
  llvm.call @llvm.trap() : () -> ()
  llvm.return
}

// The handler tries again, with its values swapped.
// CHECK-LABEL: llvm.func @retries
// CHECK:         llvm.br ^[[HANDLER:bb[0-9]+]](
// CHECK:       ^[[HANDLER]](%[[X:[0-9]+]]: i32, %[[Y:[0-9]+]]: i32,
// CHECK:         %[[E:.*]] = llvm.landingpad (catch %{{[0-9]+}} : !llvm.ptr) : !llvm.struct
// CHECK-NEXT:    llvm.br ^[[HANDLER]](%[[Y]], %[[X]], %[[E]] :
// CHECK:         llvm.call @llvm.trap
llvm.func @retries(%a: i32, %b: i32) attributes {personality = @personality} {
  %type = llvm.mlir.addressof @type_info : !llvm.ptr
  llvm.invoke @may_throw() to ^done unwind ^pad(%a, %b : i32, i32) : () -> ()
^pad(%x: i32, %y: i32):
  %e = llvm.landingpad (catch %type : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.invoke @inner() to ^done unwind ^pad(%y, %x : i32, i32) : () -> ()
^done:
  llvm.return
}

// -----

llvm.func @personality(...) -> i32
llvm.func @use(!llvm.ptr)

llvm.func internal @leaf(%p: !llvm.ptr) {
  llvm.call @use(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// Both are too large to copy, so they are rewritten in one level.
// CHECK-LABEL: llvm.func internal @b
// CHECK-NOT:     @leaf
llvm.func internal @b() {
  %n = llvm.mlir.constant(200 : i32) : i32
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @leaf(%slot) : (!llvm.ptr) -> ()
  llvm.call @a(%slot) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func internal @a(%p: !llvm.ptr) attributes {personality = @personality} {
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.call @leaf(%p) : (!llvm.ptr) -> ()
  llvm.invoke @b() to ^done unwind ^pad : () -> ()
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^done:
  llvm.return
}

llvm.func @main(%p: !llvm.ptr) {
  llvm.call @a(%p) : (!llvm.ptr) -> ()
  llvm.return
}
