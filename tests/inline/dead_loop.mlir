// RUN: braid-opt %s --braid-inline | FileCheck %s

// Folding the first branch leaves a loop that nothing enters. No op in it may come to use itself.
// CHECK-LABEL: llvm.func @main
// CHECK-NOT:     llvm.call
llvm.func @use(i32) -> i1
llvm.func internal @f(%c: i1, %s: !llvm.struct<(i32,i32,i32)>, %v: i32) {
  llvm.cond_br %c, ^a(%s : !llvm.struct<(i32,i32,i32)>), ^exit
^a(%x: !llvm.struct<(i32,i32,i32)>):
  %i = llvm.insertvalue %v, %x[0] : !llvm.struct<(i32,i32,i32)>
  %e = llvm.extractvalue %i[2] : !llvm.struct<(i32,i32,i32)>
  %t = llvm.call @use(%e) : (i32) -> i1
  llvm.cond_br %t, ^b, ^exit
^b:
  %j = llvm.insertvalue %v, %i[1] : !llvm.struct<(i32,i32,i32)>
  llvm.br ^a(%j : !llvm.struct<(i32,i32,i32)>)
^exit:
  llvm.return
}
llvm.func @main(%s: !llvm.struct<(i32,i32,i32)>, %v: i32) {
  %c = llvm.mlir.constant(false) : i1
  llvm.call @f(%c, %s, %v) : (i1, !llvm.struct<(i32,i32,i32)>, i32) -> ()
  llvm.return
}
