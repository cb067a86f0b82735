// RUN: braid-opt %s --split-input-file --braid-inline | FileCheck %s

func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func private @twice(%f: (i32) -> i32, %x: i32) -> i32 {
  %0 = call_indirect %f(%x) : (i32) -> i32
  %1 = call_indirect %f(%0) {app.tag, no_inline} : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: func @main
// CHECK-NEXT:    arith.muli
// CHECK-NEXT:    call @square(%{{.*}}) {app.tag, no_inline}
func.func @main(%x: i32) -> i32 {
  %f = constant @square : (i32) -> i32
  %0 = call @twice(%f, %x) : ((i32) -> i32, i32) -> i32
  return %0 : i32
}

// -----

// CHECK-NOT: @square
llvm.func @square(%x: i32) -> i32 attributes {sym_visibility = "private"} {
  %0 = llvm.mul %x, %x : i32
  llvm.return %0 : i32
}

// CHECK: func @other_type
llvm.func @other_type() attributes {sym_visibility = "private"} { llvm.return }

llvm.func @apply(%f: !llvm.ptr, %x: i32) -> i32 {
  %0 = llvm.call %f(%x) : !llvm.ptr, (i32) -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: func @main
// CHECK-NEXT:    %[[OTHER:.*]] = llvm.mlir.addressof @other_type
// CHECK-NEXT:    llvm.mul
// CHECK-NEXT:    llvm.call %[[OTHER]]
llvm.func @main(%x: i32) -> i32 {
  %f = llvm.mlir.addressof @square : !llvm.ptr
  %0 = llvm.call @apply(%f, %x) : (!llvm.ptr, i32) -> i32
  %g = llvm.mlir.addressof @other_type : !llvm.ptr
  %1 = llvm.call @apply(%g, %0) : (!llvm.ptr, i32) -> i32
  llvm.return %1 : i32
}

// -----

func.func private @overwrite(%p: !llvm.ptr) {
  %five = arith.constant 5 : i64
  llvm.store %five, %p : i64, !llvm.ptr
  return
}

func.func private @other(!llvm.ptr)

// The attributes of a call outlast its becoming direct, however late that is.
// CHECK-LABEL: func @keeps_attributes
// CHECK:         %[[COPY:.*]] = llvm.alloca
// CHECK:         llvm.store %{{.*}}, %[[COPY]]
// CHECK-NEXT:    call @overwrite(%arg0) {no_inline}
func.func @keeps_attributes(%p: !llvm.ptr) {
  %true = arith.constant true
  %f = constant @overwrite : (!llvm.ptr) -> ()
  %g = constant @other : (!llvm.ptr) -> ()
  "func.call_indirect"(%f, %p) <{arg_attrs = [{llvm.byval = i64}]}> : ((!llvm.ptr) -> (), !llvm.ptr) -> ()
  %picked = arith.select %true, %f, %g : (!llvm.ptr) -> ()
  call_indirect %picked(%p) {no_inline} : (!llvm.ptr) -> ()
  return
}
