// RUN: braid-opt %s --split-input-file --braid-inline=remarks --verify-diagnostics | FileCheck %s

func.func @large(%x: i8, %i: index) {
  %m = memref.alloca() : memref<600000xi8>
  memref.store %x, %m[%i] : memref<600000xi8>
  %y = memref.load %m[%i] : memref<600000xi8>
  vector.print %y : i8
  return
}

// CHECK-LABEL: func @slots_add_up
func.func @slots_add_up(%x: i8, %i: index) {
  // expected-remark @+1 {{inlined call}}
  call @large(%x, %i) : (i8, index) -> ()
  // expected-remark @+1 {{the caller's stack frame would grow too large}}
  call @large(%x, %i) : (i8, index) -> ()
  return
}

func.func @small(%x: i8, %i: index) {
  %m = memref.alloca() : memref<1000xi8>
  memref.store %x, %m[%i] : memref<1000xi8>
  %y = memref.load %m[%i] : memref<1000xi8>
  vector.print %y : i8
  return
}

func.func @recursive(%x: i8, %i: index) {
  // expected-remark @+1 {{the caller's stack frame would grow too large}}
  call @small(%x, %i) : (i8, index) -> ()
  // expected-remark @+1 {{the callee is recursive}}
  call @recursive(%x, %i) : (i8, index) -> ()
  return
}

func.func @dynamic(%x: i8, %i: index) {
  %m = memref.alloca(%i) : memref<?xi8>
  memref.store %x, %m[%i] : memref<?xi8>
  %y = memref.load %m[%i] : memref<?xi8>
  vector.print %y : i8
  return
}

// A task has a frame of its own.
// CHECK-LABEL: func @in_task
// CHECK-NEXT:    async.execute
// CHECK-NEXT:      memref.alloca() : memref<1000xi8>
// CHECK-NEXT:      scf.if
func.func @in_task(%c: i1, %x: i8, %i: index) {
  %token = async.execute {
    scf.if %c {
      // expected-remark @+1 {{inlined call}}
      func.call @small(%x, %i) : (i8, index) -> ()
    }
    // expected-remark @+1 {{'async.execute' prevents releasing the callee's stack memory}}
    func.call @dynamic(%x, %i) : (i8, index) -> ()
    async.yield
  }
  return
}

// -----

func.func @in_place(%p: !llvm.ptr {llvm.inalloca = i64}) { return }
func.func @not_a_pointer(%m: memref<i64> {llvm.byval = i64}) { return }
func.func @overwrite(%p: !llvm.ptr, %x: i32) {
  llvm.store %x, %p : i32, !llvm.ptr
  return
}

// CHECK-LABEL: func @arguments
// CHECK:         %[[COPY:.*]] = llvm.alloca
// CHECK:         llvm.store %{{.*}}, %[[COPY]]
func.func @arguments(%p: !llvm.ptr, %m: memref<i64>, %x: i32) {
  // expected-remark @+1 {{an argument is passed in memory in a way that needs a call}}
  call @in_place(%p) : (!llvm.ptr) -> ()
  // expected-remark @+1 {{an argument is passed in memory in a way that needs a call}}
  call @not_a_pointer(%m) : (memref<i64>) -> ()
  // expected-remark @+1 {{inlined call}}
  call @overwrite(%p, %x) {arg_attrs = [{llvm.byval = i32}, {}]} : (!llvm.ptr, i32) -> ()
  return
}
