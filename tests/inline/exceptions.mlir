// RUN: braid-opt %s --braid-inline | FileCheck %s
// RUN: braid-opt %s --braid-inline=remarks 2>&1 | FileCheck %s --check-prefix=REMARK

llvm.func @personality(...) -> i32
llvm.func @other_personality(...) -> i32
llvm.func @may_throw()
llvm.func @never_throws() attributes {no_unwind}
llvm.mlir.global external constant @type_info() : !llvm.ptr

llvm.func @with_cleanup() attributes {personality = @personality} {
  llvm.call @may_throw() : () -> ()
  llvm.invoke @may_throw() to ^done unwind ^cleanup : () -> ()
^cleanup:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.call @never_throws() : () -> ()
  llvm.resume %e : !llvm.struct<(ptr, i32)>
^done:
  llvm.return
}

// CHECK-LABEL: llvm.func @catches
// CHECK:         %[[TYPE:.*]] = llvm.mlir.addressof @type_info
// CHECK:         llvm.invoke @may_throw() to ^{{.*}} unwind ^[[OUTER:bb[0-9]+]]
// CHECK:         llvm.invoke @may_throw() to ^{{.*}} unwind ^[[INNER:bb[0-9]+]]
// CHECK:       ^[[INNER]]:
// CHECK-NEXT:    %[[E:.*]] = llvm.landingpad cleanup (catch %[[TYPE]] : !llvm.ptr)
// CHECK-NEXT:    llvm.call @never_throws
// CHECK-NEXT:    llvm.br ^[[HANDLER:bb[0-9]+]](%[[E]] :
// CHECK:       ^[[OUTER]]:
// CHECK-NEXT:    llvm.landingpad (catch
// CHECK-NEXT:    llvm.br ^[[HANDLER]](
llvm.func @catches() -> i32 attributes {personality = @personality} {
  %type = llvm.mlir.addressof @type_info : !llvm.ptr
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.invoke @with_cleanup() to ^done unwind ^caught : () -> ()
^caught:
  %e = llvm.landingpad (catch %type : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  %selector = llvm.extractvalue %e[1] : !llvm.struct<(ptr, i32)>
  llvm.return %selector : i32
^done:
  llvm.return %zero : i32
}

// CHECK-LABEL: llvm.func @inherits() attributes {personality = @personality}
// CHECK:         llvm.resume
llvm.func @inherits() {
  llvm.call @with_cleanup() : () -> ()
  llvm.return
}

llvm.func @differs() attributes {personality = @other_personality} {
  // REMARK: exceptions.mlir:[[@LINE+1]]:{{.*}} the caller cannot take the callee's way of handling exceptions
  llvm.call @with_cleanup() : () -> ()
  llvm.return
}
