// Programs on which upstream's pass goes wrong or blocks too often. Each must
// print the same with and without the pass, under either lowering.

// RUN: braid-opt %s --gpu-kernel-outlining --nvvm-attach-target --convert-gpu-to-nvvm \
// RUN:   --gpu-module-to-binary=format=isa -o %t
// RUN: braid-run %t --shared-libs=%mock | FileCheck %s --match-full-lines
// RUN: braid-opt %t --braid-gpu-async=lowering=braid -o %t.async
// RUN: braid-run %t.async --shared-libs=%mock --threads=1 | FileCheck %s --match-full-lines
// RUN: braid-run %t.async --shared-libs=%mock --threads=4 | FileCheck %s --match-full-lines
// RUN: braid-opt %t --convert-to-braid --braid-gpu-async=lowering=braid \
// RUN:   | braid-run - --shared-libs=%mock | FileCheck %s --match-full-lines
// RUN: braid-opt %t --braid-gpu-async=lowering=stock | mlir-opt --gpu-to-llvm \
// RUN:   --async-to-async-runtime --async-runtime-ref-counting --convert-scf-to-cf \
// RUN:   --convert-async-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | braid-run - --shared-libs=%mock | FileCheck %s --match-full-lines
// RUN: braid-run %t --shared-libs=%mock --entry=across_calls | FileCheck %s --check-prefix=CALLS
// RUN: braid-run %t.async --shared-libs=%mock --entry=across_calls | FileCheck %s --check-prefix=CALLS

!buffer = memref<8xi32>

func.func @show(%a: !buffer) {
  %c7 = arith.constant 7 : index
  %v = memref.load %a[%c7] : !buffer
  vector.print %v : i32
  return
}

// The token of a task is awaited inside a loop.
func.func @await_in_loop(%a: !buffer, %v: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %filled = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  scf.for %i = %c0 to %n step %c1 {
    async.await %filled : !async.token
  }
  return
}

// Gpu ops in three blocks joined by cf branches.
func.func @cf_branch(%a: !buffer, %v: i32, %flag: i1) {
  gpu.memset %a, %v : !buffer, i32
  cf.cond_br %flag, ^again, ^join
^again:
  gpu.memset %a, %v : !buffer, i32
  cf.br ^join
^join:
  gpu.memset %a, %v : !buffer, i32
  return
}

// An empty task joins two tasks that run gpu ops.
func.func @empty_join(%a: !buffer, %b: !buffer, %v: i32) {
  %left = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %right = async.execute {
    gpu.memset %b, %v : !buffer, i32
    async.yield
  }
  %both = async.execute [%left, %right] {
    async.yield
  }
  async.await %both : !async.token
  return
}

// An async.execute with a discardable attribute gains a gpu token result.
func.func @execute_attributes(%a: !buffer, %v: i32) {
  %done = async.execute attributes {app.priority = 3 : i32} {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  async.await %done : !async.token
  return
}

// Two ops that are already asynchronous on separate token chains.
func.func @existing_streams(%a: !buffer, %b: !buffer, %v: i32) {
  %s0 = gpu.wait async
  %s1 = gpu.wait async
  %t0 = gpu.memset async [%s0] %a, %v : !buffer, i32
  %t1 = gpu.memset async [%s1] %b, %v : !buffer, i32
  gpu.wait [%t0, %t1]
  return
}

// Gpu ops before, inside and after an scf.for.
func.func @for_loop(%a: !buffer, %v: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.memset %a, %v : !buffer, i32
  scf.for %i = %c0 to %n step %c1 {
    gpu.memset %a, %v : !buffer, i32
  }
  gpu.memset %a, %v : !buffer, i32
  return
}

// The token of a task goes into an async.group.
func.func @group_user(%a: !buffer, %v: i32) {
  %c1 = arith.constant 1 : index
  %group = async.create_group %c1 : !async.group
  %filled = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %rank = async.add_to_group %filled, %group : !async.token
  async.await_all %group
  return
}

// A host_shared allocation.
func.func @host_shared_alloc() -> !buffer {
  %a = gpu.alloc host_shared () : !buffer
  return %a : !buffer
}

// Gpu ops before, inside and after an scf.if.
func.func @if_branch(%a: !buffer, %v: i32, %flag: i1) {
  gpu.memset %a, %v : !buffer, i32
  scf.if %flag {
    gpu.memset %a, %v : !buffer, i32
  }
  gpu.memset %a, %v : !buffer, i32
  return
}

// Two fresh buffers are allocated and filled independently.
func.func @independent_ops(%v: i32) -> (!buffer, !buffer) {
  %a = gpu.alloc () : !buffer
  %b = gpu.alloc () : !buffer
  gpu.memset %a, %v : !buffer, i32
  gpu.memset %b, %v : !buffer, i32
  return %a, %b : !buffer, !buffer
}

// A gpu.launch that has not been outlined.
func.func @inline_launch(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// A task that runs a gpu op depends on two such tasks.
func.func @join_two_producers(%a: !buffer, %b: !buffer, %v: i32) {
  %left = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %right = async.execute {
    gpu.memset %b, %v : !buffer, i32
    async.yield
  }
  %both = async.execute [%left, %right] {
    gpu.memcpy %a, %b : !buffer, !buffer
    async.yield
  }
  async.await %both : !async.token
  return
}

// Inside an outer task, an empty task relays the token of a task that runs a
// gpu op.
func.func @nested_relay(%a: !buffer, %v: i32) {
  %outer = async.execute {
    %filled = async.execute {
      gpu.memset %a, %v : !buffer, i32
      async.yield
    }
    %relayed = async.execute [%filled] {
      async.yield
    }
    async.await %relayed : !async.token
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  async.await %outer : !async.token
  return
}

// Three tasks depend on one task that runs a gpu op.
func.func @three_users(%a: !buffer, %b: !buffer, %c: !buffer, %d: !buffer, %v: i32) {
  %filled = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %to_b = async.execute [%filled] {
    gpu.memcpy %b, %a : !buffer, !buffer
    async.yield
  }
  %to_c = async.execute [%filled] {
    gpu.memcpy %c, %a : !buffer, !buffer
    async.yield
  }
  %to_d = async.execute [%filled] {
    gpu.memcpy %d, %a : !buffer, !buffer
    async.yield
  }
  async.await %to_b : !async.token
  async.await %to_c : !async.token
  async.await %to_d : !async.token
  return
}

// The host stores to a local cell that no gpu op can see.
func.func @unrelated_host_store(%a: !buffer, %v: i32) -> i32 {
  %counter = memref.alloca() : memref<i32>
  gpu.memset %a, %v : !buffer, i32
  memref.store %v, %counter[] : memref<i32>
  gpu.memset %a, %v : !buffer, i32
  %r = memref.load %counter[] : memref<i32>
  return %r : i32
}

// A function starts a gpu op and returns its token without waiting.
func.func @unwaited_async_op(%a: !buffer, %v: i32) -> !gpu.async.token {
  %start = gpu.wait async
  %filled = gpu.memset async [%start] %a, %v : !buffer, i32
  return %filled : !gpu.async.token
}

// The host awaits the value result of a task, reads the copied data, and only
// then awaits the token.
func.func @value_await_before_token(%device: !buffer, %host: !buffer) -> i32 {
  %c0 = arith.constant 0 : index
  %done, %result = async.execute -> !async.value<!buffer> {
    gpu.memcpy %host, %device : !buffer, !buffer
    async.yield %host : !buffer
  }
  %filled = async.await %result : !async.value<!buffer>
  %first = memref.load %filled[%c0] : !buffer
  async.await %done : !async.token
  return %first : i32
}

// A task waits on a gpu token defined outside it.
func.func @wait_on_outer_token(%pending: !gpu.async.token) {
  %done = async.execute {
    gpu.wait [%pending]
    async.yield
  }
  async.await %done : !async.token
  return
}

func.func @main() {
  %n = arith.constant 100 : index
  %one = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloca() : !buffer
  %b = memref.alloca() : !buffer
  %c = memref.alloca() : !buffer
  %d = memref.alloca() : !buffer

  %v1 = arith.constant 1 : i32
  call @await_in_loop(%a, %v1, %n) : (!buffer, i32, index) -> ()
  // CHECK: 1
  call @show(%a) : (!buffer) -> ()

  %v2 = arith.constant 2 : i32
  call @cf_branch(%a, %v2, %true) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 2
  call @show(%a) : (!buffer) -> ()

  %v3 = arith.constant 3 : i32
  call @cf_branch(%a, %v3, %false) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 3
  call @show(%a) : (!buffer) -> ()

  %v4 = arith.constant 4 : i32
  call @empty_join(%a, %b, %v4) : (!buffer, !buffer, i32) -> ()
  // CHECK-NEXT: 4
  call @show(%a) : (!buffer) -> ()
  // CHECK-NEXT: 4
  call @show(%b) : (!buffer) -> ()

  %v5 = arith.constant 5 : i32
  call @execute_attributes(%a, %v5) : (!buffer, i32) -> ()
  // CHECK-NEXT: 5
  call @show(%a) : (!buffer) -> ()

  %v6 = arith.constant 6 : i32
  call @existing_streams(%a, %b, %v6) : (!buffer, !buffer, i32) -> ()
  // CHECK-NEXT: 6
  call @show(%a) : (!buffer) -> ()
  // CHECK-NEXT: 6
  call @show(%b) : (!buffer) -> ()

  %v7 = arith.constant 7 : i32
  call @for_loop(%a, %v7, %n) : (!buffer, i32, index) -> ()
  // CHECK-NEXT: 7
  call @show(%a) : (!buffer) -> ()

  %v8 = arith.constant 8 : i32
  call @group_user(%a, %v8) : (!buffer, i32) -> ()
  // CHECK-NEXT: 8
  call @show(%a) : (!buffer) -> ()

  %v9 = arith.constant 9 : i32
  %shared = call @host_shared_alloc() : () -> !buffer
  gpu.memset %shared, %v9 : !buffer, i32
  // CHECK-NEXT: 9
  call @show(%shared) : (!buffer) -> ()
  gpu.dealloc %shared : !buffer

  %v10 = arith.constant 10 : i32
  call @if_branch(%a, %v10, %true) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 10
  call @show(%a) : (!buffer) -> ()

  %v11 = arith.constant 11 : i32
  call @if_branch(%a, %v11, %false) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 11
  call @show(%a) : (!buffer) -> ()

  %v12 = arith.constant 12 : i32
  %two:2 = call @independent_ops(%v12) : (i32) -> (!buffer, !buffer)
  // CHECK-NEXT: 12
  call @show(%two#0) : (!buffer) -> ()
  // CHECK-NEXT: 12
  call @show(%two#1) : (!buffer) -> ()
  gpu.dealloc %two#0 : !buffer
  gpu.dealloc %two#1 : !buffer

  call @inline_launch(%one) : (index) -> ()

  %v14 = arith.constant 14 : i32
  call @join_two_producers(%a, %b, %v14) : (!buffer, !buffer, i32) -> ()
  // CHECK-NEXT: 14
  call @show(%a) : (!buffer) -> ()
  // CHECK-NEXT: 14
  call @show(%b) : (!buffer) -> ()

  %v15 = arith.constant 15 : i32
  call @nested_relay(%a, %v15) : (!buffer, i32) -> ()
  // CHECK-NEXT: 15
  call @show(%a) : (!buffer) -> ()

  %v16 = arith.constant 16 : i32
  call @three_users(%a, %b, %c, %d, %v16) : (!buffer, !buffer, !buffer, !buffer, i32) -> ()
  // CHECK-NEXT: 16
  call @show(%a) : (!buffer) -> ()
  // CHECK-NEXT: 16
  call @show(%b) : (!buffer) -> ()
  // CHECK-NEXT: 16
  call @show(%c) : (!buffer) -> ()
  // CHECK-NEXT: 16
  call @show(%d) : (!buffer) -> ()

  %v17 = arith.constant 17 : i32
  %count = call @unrelated_host_store(%a, %v17) : (!buffer, i32) -> i32
  // CHECK-NEXT: 17
  vector.print %count : i32
  // CHECK-NEXT: 17
  call @show(%a) : (!buffer) -> ()

  %first = call @value_await_before_token(%a, %b) : (!buffer, !buffer) -> i32
  // CHECK-NEXT: 17
  vector.print %first : i32
  return
}

// Stock lowering takes a token that crosses a call for an event, with or without
// the pass.
func.func @across_calls() {
  %a = memref.alloca() : !buffer
  %c = memref.alloca() : !buffer

  %v18 = arith.constant 18 : i32
  %fired = call @unwaited_async_op(%a, %v18) : (!buffer, i32) -> !gpu.async.token
  %after = gpu.memcpy async [%fired] %c, %a : !buffer, !buffer
  gpu.wait [%after]
  // CALLS: 18
  call @show(%c) : (!buffer) -> ()

  %v20 = arith.constant 20 : i32
  %pending = gpu.memset async %a, %v20 : !buffer, i32
  call @wait_on_outer_token(%pending) : (!gpu.async.token) -> ()
  // CALLS: 20
  call @show(%a) : (!buffer) -> ()
  return
}
