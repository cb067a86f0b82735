// Tokens written by hand, with any number of uses. The mock fails if a stream
// is used after its end or never ends.

// RUN: braid-run %s --shared-libs=%mock | FileCheck %s
// RUN: braid-opt %s --braid-gpu-async=lowering=braid | braid-run - --shared-libs=%mock | FileCheck %s

!buffer = memref<1xi32>
!token = !gpu.async.token
!handed = !async.value<!gpu.async.token>

func.func @fill(%a: !buffer, %v: i32) -> !token {
  %t = gpu.memset async %a, %v : !buffer, i32
  return %t : !token
}

func.func @show_after(%t: !token, %a: !buffer) {
  gpu.wait [%t]
  %v = affine.load %a[0] : !buffer
  vector.print %v : i32
  return
}

func.func @many_uses(%a: !buffer, %b: !buffer, %v: i32) {
  %unused = gpu.wait async
  %t = call @fill(%a, %v) : (!buffer, i32) -> !token
  %copied = gpu.memcpy async [%t, %t] %b, %a : !buffer, !buffer
  call @show_after(%t, %a) : (!token, !buffer) -> ()
  gpu.wait [%t]
  call @show_after(%copied, %b) : (!token, !buffer) -> ()
  return
}

func.func @captured(%a: !buffer, %v: i32, %flag: i1) {
  %t = call @fill(%a, %v) : (!buffer, i32) -> !token
  affine.for %i = 0 to 2 {
    %outer = async.execute {
      %inner = async.execute {
        func.call @show_after(%t, %a) : (!token, !buffer) -> ()
        async.yield
      }
      async.await %inner : !async.token
      async.yield
    }
    async.await %outer : !async.token
  }
  %u = gpu.wait async [%t]
  scf.if %flag {
    gpu.wait [%t]
  }
  scf.if %flag {
    gpu.wait [%u]
  } else {
    scf.yield
  }
  return
}

func.func @blocks(%a: !buffer, %v: i32, %flag: i1) {
  %false = arith.constant false
  %t = call @fill(%a, %v) : (!buffer, i32) -> !token
  %spare = gpu.wait async
  cf.cond_br %flag, ^loop(%flag, %spare : i1, !token), ^end(%t : !token)
^loop(%again: i1, %ignored: !token):
  gpu.wait [%spare]
  cf.cond_br %again, ^loop(%false, %t : i1, !token), ^end(%t : !token)
^end(%last: !token):
  call @show_after(%last, %a) : (!token, !buffer) -> ()
  return
}

func.func @show_twice(%value: !handed, %a: !buffer) {
  affine.for %i = 0 to 2 {
    %t = async.await %value : !handed
    func.call @show_after(%t, %a) : (!token, !buffer) -> ()
  }
  return
}

func.func @task_values(%a: !buffer, %v: i32) {
  %done, %passed, %twice, %unused = async.execute -> (!handed, !handed, !handed) {
    %t = func.call @fill(%a, %v) : (!buffer, i32) -> !token
    async.yield %t, %t, %t : !token, !token, !token
  }
  call @show_twice(%passed, %a) : (!handed, !buffer) -> ()
  %ignored = async.await %twice : !handed
  %t = async.await %twice : !handed
  call @show_after(%t, %a) : (!token, !buffer) -> ()
  return
}

async.func @fill_later(%a: !buffer, %v: i32) -> !handed {
  %t = gpu.memset async %a, %v : !buffer, i32
  async.return %t : !token
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.constant 3 : i32
  %a = gpu.alloc () : !buffer
  %b, %allocated = gpu.alloc async host_shared () : !buffer

  // CHECK-COUNT-2: {{^}}1
  call @many_uses(%a, %b, %1) : (!buffer, !buffer, i32) -> ()
  // CHECK-COUNT-2: {{^}}2
  call @captured(%a, %2, %true) : (!buffer, i32, i1) -> ()
  // CHECK-COUNT-2: {{^}}3
  call @captured(%a, %3, %false) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 1
  call @blocks(%a, %1, %true) : (!buffer, i32, i1) -> ()
  // CHECK-NEXT: 2
  call @blocks(%a, %2, %false) : (!buffer, i32, i1) -> ()
  // CHECK-COUNT-3: {{^}}3
  call @task_values(%a, %3) : (!buffer, i32) -> ()
  // CHECK-COUNT-2: {{^}}1
  %later = async.call @fill_later(%a, %1) : (!buffer, i32) -> !handed
  call @show_twice(%later, %a) : (!handed, !buffer) -> ()

  gpu.dealloc %a : !buffer
  gpu.dealloc [%allocated] %b : !buffer
  return
}
