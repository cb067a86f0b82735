// RUN: braid-opt %s --braid-gpu-async=lowering=braid | FileCheck %s
// RUN: braid-opt %s --convert-to-braid --braid-gpu-async=lowering=braid --convert-from-braid \
// RUN:   | FileCheck %s

!buffer = memref<8xi32>
!handed = !async.value<!gpu.async.token>

// CHECK-LABEL: func @one_result_for_each_consumer
// CHECK-NEXT: %{{.*}}, %[[R:.*]]:3 = async.execute {{.*}} attributes {app.priority = 3
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: async.yield %[[T]], %[[T]], %[[T]]
// CHECK: async.execute {{.*}} (%[[R]]#0 as %[[IN:[^:]*]]:
// CHECK-NEXT: gpu.wait [%[[IN]]]
// CHECK: async.execute {
// CHECK-NEXT: async.await
// CHECK-NEXT: %[[INNER:.*]] = async.await %[[R]]#1
// CHECK-NEXT: gpu.wait [%[[INNER]]]
// CHECK: %[[OUTER:.*]] = async.await %[[R]]#2
// CHECK-NEXT: async.await %{{.*}} : !async.token
// CHECK-NEXT: gpu.wait [%[[OUTER]]]
// CHECK-NEXT: return
func.func @one_result_for_each_consumer(%a: !buffer, %v: i32) -> !async.token {
  %filled = async.execute attributes {app.priority = 3} {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %depends = async.execute [%filled] {
    async.yield
  }
  %awaits = async.execute {
    async.await %filled : !async.token
    async.yield
  }
  async.await %filled : !async.token
  async.await %filled : !async.token
  return %filled : !async.token
}

// CHECK-LABEL: func @join_yields_one_token
// CHECK: async.execute [{{.*}} as %[[L:[^:]*]]: {{.*}} as %[[R:[^:]*]]:
// CHECK-NEXT: %[[BOTH:.*]] = gpu.wait async [%[[L]], %[[R]]]
// CHECK-NEXT: async.yield %[[BOTH]] :
func.func @join_yields_one_token(%a: !buffer, %b: !buffer, %v: i32) {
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

// CHECK-LABEL: func @task_follows_pending_work
// CHECK: %[[MINE:.*]] = gpu.memset async
// CHECK-NEXT: %[[FORK:.*]] = gpu.wait async [%[[MINE]]]
// CHECK-NEXT: async.execute
// CHECK-NEXT: gpu.memcpy async [%[[FORK]]]
func.func @task_follows_pending_work(%a: !buffer, %b: !buffer, %v: i32) {
  gpu.memset %a, %v : !buffer, i32
  %copied = async.execute {
    gpu.memcpy %b, %a : !buffer, !buffer
    async.yield
  }
  async.await %copied : !async.token
  return
}

// CHECK-LABEL: func @written_wait_is_deferred
// CHECK: %[[T:.*]] = gpu.memset async
// CHECK-NEXT: async.yield %[[T]]
// CHECK: gpu.wait [
// CHECK-NEXT: memref.load
func.func @written_wait_is_deferred(%a: !buffer, %v: i32, %i: index) -> i32 {
  %filled = async.execute {
    %s = gpu.wait async
    %t = gpu.memset async [%s] %a, %v : !buffer, i32
    gpu.wait [%t]
    async.yield
  }
  async.await %filled : !async.token
  %r = memref.load %a[%i] : !buffer
  return %r : i32
}

// CHECK-LABEL: func @waits_that_stay
// CHECK-COUNT-5: gpu.wait [{{.*[[:space:]] *}}async.yield
// CHECK-NOT: gpu.wait
// CHECK: return
func.func @waits_that_stay(%a: !buffer, %v: i32, %flag: i1) -> !async.token {
  %unused = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %returned = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %conditional = async.execute {
    gpu.memset %a, %v : !buffer, i32
    async.yield
  }
  %stack = async.execute {
    %b = memref.alloca() : !buffer
    gpu.memset %b, %v : !buffer, i32
    async.yield
  }
  %written_stack = async.execute {
    %b = memref.alloca() : !buffer
    %t = gpu.memset async %b, %v : !buffer, i32
    gpu.wait [%t]
    async.yield
  }
  scf.if %flag {
    async.await %conditional : !async.token
  }
  async.await %stack : !async.token
  async.await %written_stack : !async.token
  return %returned : !async.token
}

// CHECK-LABEL: func @written_results
// CHECK-NEXT: %{{.*}}, %[[R:.*]]:3 = async.execute
// CHECK-NEXT: %[[T:.*]] = gpu.wait async
// CHECK: async.yield %arg0, %[[T]], %[[T]]
// CHECK: async.await %[[R]]#1
// CHECK: async.await %[[R]]#2
func.func @written_results(%v: i32) {
  %done, %unused_number, %unused_token, %twice = async.execute -> (!async.value<i32>, !handed, !handed) {
    %t = gpu.wait async
    async.yield %v, %t, %t : i32, !gpu.async.token, !gpu.async.token
  }
  %first = async.await %twice : !handed
  %second = async.await %twice : !handed
  gpu.wait [%first, %second]
  return
}

// CHECK-LABEL: func @written_result_in_loop
// CHECK-NEXT: %[[DONE:.*]] = async.execute {
// CHECK: gpu.wait [
// CHECK: scf.for
// CHECK-NEXT: async.await %[[DONE]]
// CHECK-NEXT: %[[FRESH:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: gpu.wait [%[[FRESH]]]
// CHECK-NEXT: async.execute [%[[DONE]]] {
// CHECK-NEXT: %[[OWN:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: gpu.wait [%[[OWN]]]
func.func @written_result_in_loop(%a: !buffer, %v: i32, %n: index) {
  %done, %filled = async.execute -> !handed {
    %t = gpu.memset async %a, %v : !buffer, i32
    async.yield %t : !gpu.async.token
  }
  scf.for %i = %n to %n step %n {
    %t = async.await %filled : !handed
    gpu.wait [%t]
    %task = async.execute (%filled as %u: !handed) {
      gpu.wait [%u]
      async.yield
    }
  }
  return
}

// CHECK-LABEL: func @written_relay
// CHECK-NEXT: async.execute (%arg0 as %[[IN:[^:]*]]:
// CHECK-NEXT: %[[STREAM:.*]] = gpu.wait async [%[[IN]]]
// CHECK-NEXT: async.yield %[[STREAM]]
func.func @written_relay(%in: !handed) -> !handed {
  %done, %out = async.execute (%in as %t: !handed) -> !handed {
    async.yield %t : !gpu.async.token
  }
  return %out : !handed
}
