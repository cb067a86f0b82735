// RUN: braid-opt %s --braid-bufferize-print-analyses -o %t 2>&1 | FileCheck %s --match-full-lines

!T = tensor<4xi32>
!M = memref<4xi32>

// CHECK:       @callee: internal, called in a loop
func.func private @callee(%t: !T) attributes {braid_internal.convention = #braid_internal.convention<>} {
  return
}

// CHECK-NEXT:  @last_uses: boundary
// CHECK-NEXT:    %arg0 is last used by %inserted = tensor.insert (line [[@LINE+3]])
// CHECK-NEXT:    %inserted is last used by scf.for (line [[@LINE+3]])
func.func @last_uses(%t: !T, %v: i32, %n: index) {
  %u = tensor.insert %v into %t[%n] : !T
  scf.for %i = %n to %n step %n {
    func.call @callee(%u) : (!T) -> ()
  }
  return
}

// CHECK-NEXT:  @tasks: boundary
// CHECK-NEXT:    %token = async.execute {{.*}} is complete after async.await (line [[@LINE+10]])
// CHECK-NEXT:    %token_0 = async.execute {{.*}} is complete after async.await (line [[@LINE+9]])
// CHECK-NEXT:    %token_1 = async.execute {{.*}} may never be waited for
func.func @tasks() -> !async.token {
  %first = async.execute {
    async.yield
  }
  %second = async.execute [%first] {
    async.yield
  }
  async.await %second : !async.token
  %detached = async.execute {
    async.yield
  }
  return %detached : !async.token
}

// CHECK-NEXT:  @tokens: boundary
// CHECK-NEXT:    %0 = gpu.wait {{.*}} is complete after gpu.wait (line [[@LINE+9]])
// CHECK-NEXT:    %arg0 is last used by %1 = scf.for {{.*}}
// CHECK-NEXT:    %2 = gpu.memset {{.*}} is complete after gpu.wait (line [[@LINE+7]])
func.func @tokens(%m: !M, %v: i32, %n: index) {
  %start = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%before = %start) -> !gpu.async.token {
    %set = gpu.memset async [%before] %m, %v : !M, i32
    scf.yield %set : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// Only the last iteration's token is waited for, and it depends on no earlier one.
// CHECK-NEXT:  @dropped_token: boundary
// CHECK:         %2 = gpu.memset {{.*}} may never be waited for
func.func @dropped_token(%m: !M, %v: i32, %n: index) {
  %start = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%before = %start) -> !gpu.async.token {
    %set = gpu.memset async [%start] %m, %v : !M, i32
    scf.yield %set : !gpu.async.token
  }
  gpu.wait [%last]
  return
}
