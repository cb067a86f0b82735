// RUN: braid-opt %s --split-input-file --braid-inline=remarks --verify-diagnostics | FileCheck %s

func.func @large(%x: i8, %i: index) {
  %m = memref.alloca() : memref<40000xi8>
  memref.store %x, %m[%i] : memref<40000xi8>
  %y = memref.load %m[%i] : memref<40000xi8>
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

// A size that the call makes constant counts like any other.
func.func @constant_size(%x: i8) {
  %size = arith.constant 100000 : index
  // expected-remark @+1 {{the caller's stack frame would grow too large}}
  call @dynamic(%x, %size) : (i8, index) -> ()
  return
}

func.func @dynamic_and_recursive(%x: i8, %i: index) {
  // expected-remark @+1 {{the caller's stack frame would grow too large}}
  call @dynamic(%x, %i) : (i8, index) -> ()
  // expected-remark @+1 {{the callee is recursive}}
  call @dynamic_and_recursive(%x, %i) : (i8, index) -> ()
  return
}

func.func @call_back(%f: (i8, index) -> (), %x: i8, %i: index) attributes {no_inline} {
  // expected-remark @+1 {{the callee is not known}}
  call_indirect %f(%x, %i) : (i8, index) -> ()
  return
}

func.func @recursive_by_pointer(%x: i8, %i: index) {
  // expected-remark @+1 {{the caller's stack frame would grow too large}}
  call @small(%x, %i) : (i8, index) -> ()
  %self = constant @recursive_by_pointer : (i8, index) -> ()
  // expected-remark @+1 {{the callee is marked no_inline}}
  call @call_back(%self, %x, %i) : ((i8, index) -> (), i8, index) -> ()
  return
}

func.func @restores(%token: !async.token) {
  %saved = llvm.intr.stacksave : !llvm.ptr
  async.await %token : !async.token
  llvm.intr.stackrestore %saved : !llvm.ptr
  return
}

func.func @restore_in_task(%first: !async.token) {
  %token = async.execute {
    // expected-remark @+1 {{'async.execute' prevents releasing the callee's stack memory}}
    func.call @restores(%first) : (!async.token) -> ()
    async.yield
  }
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
