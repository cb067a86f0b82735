// Tensors in an `async.func`, and buffers that one still reads after its call has returned.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xi32>
!M = memref<4xi32>

async.func @double(%t: !T) -> !async.value<!T> {
  %sum = linalg.add ins(%t, %t : !T, !T) outs(%t : !T) -> !T
  return %sum : !T
}

// RUN: %{run} --entry=takes_and_returns --at-most=1,0 --arg='dense<[1, 2, 3, 4]>'
// CHECK: 1 2 3 4 2 4 6 8
func.func @takes_and_returns(%t: !T) {
  %later = async.call @double(%t) : (!T) -> !async.value<!T>
  %r = async.await %later : !async.value<!T>
  braid.write (%t : !T, %r : !T)
  return
}

async.func private @load_later(%go: !async.token, %m: !M) -> !async.value<i32> {
  %c0 = arith.constant 0 : index
  async.await %go : !async.token
  %x = memref.load %m[%c0] : !M
  return %x : i32
}

// RUN: %{run} --entry=lent_buffer --at-most=2,0 --arg=7 --arg=1
// CHECK-NEXT: 14 7 14 14
// CHECK-NEXT: 7
func.func @lent_buffer(%v: i32, %i: index) -> i32 {
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v : !T
  %m = bufferization.to_buffer %t read_only : !T to !M
  %later = async.call @load_later(%go, %m) : (!async.token, !M) -> !async.value<i32>
  %twice = arith.addi %v, %v : i32
  %other = tensor.splat %twice : !T
  %changed = tensor.insert %v into %other[%i] : !T
  braid.write (%changed : !T)
  async.runtime.set_available %go : !async.token
  %x = async.await %later : !async.value<i32>
  return %x : i32
}

// RUN: %{run} --entry=updated_meanwhile --at-most=2,1 --arg=7 --arg=0
// CHECK-NEXT: 9 7 7 7
// CHECK-NEXT: 7
func.func @updated_meanwhile(%v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v : !T
  %m = bufferization.to_buffer %t read_only : !T to !M
  %later = async.call @load_later(%go, %m) : (!async.token, !M) -> !async.value<i32>
  %changed = tensor.insert %nine into %t[%i] : !T
  braid.write (%changed : !T)
  async.runtime.set_available %go : !async.token
  %x = async.await %later : !async.value<i32>
  return %x : i32
}

async.func private @write_later(%go: !async.token, %m: !M) -> !async.token {
  async.await %go : !async.token
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=own_allocation_in_group --at-most=1,0 --arg=7
// CHECK-NEXT: 7 7 7 7
func.func @own_allocation_in_group(%v: i32) {
  %c1 = arith.constant 1 : index
  %go = async.runtime.create : !async.token
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %done = async.call @write_later(%go, %m) : (!async.token, !M) -> !async.token
  %group = async.create_group %c1 : !async.group
  %rank = async.add_to_group %done, %group : !async.token
  async.runtime.set_available %go : !async.token
  async.await_all %group
  return
}

// RUN: %{run} --entry=token_carried_by_loop --at-most=1,0 --arg=7 --arg=2
// CHECK-NEXT: 7 7 7 7
// CHECK-NEXT: 7 7 7 7
func.func @token_carried_by_loop(%v: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v : !T
  %m = bufferization.to_buffer %t read_only : !T to !M
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %go) -> !async.token {
    %done = async.call @write_later(%before, %m) : (!async.token, !M) -> !async.token
    %both = async.execute [%before, %done] {
      async.yield
    }
    scf.yield %both : !async.token
  }
  async.runtime.set_available %go : !async.token
  async.await %last : !async.token
  return
}

async.func private @double_later(%go: !async.token, %t: tensor<?x?xi32>) -> !async.value<tensor<?x?xi32>> {
  async.await %go : !async.token
  %sum = linalg.add ins(%t, %t : tensor<?x?xi32>, tensor<?x?xi32>) outs(%t : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %sum : tensor<?x?xi32>
}

async.func @double_later_public(%go: !async.token, %t: tensor<?x?xi32>) -> !async.value<tensor<?x?xi32>> {
  %later = async.call @double_later(%go, %t) : (!async.token, tensor<?x?xi32>) -> !async.value<tensor<?x?xi32>>
  %r = async.await %later : !async.value<tensor<?x?xi32>>
  return %r : tensor<?x?xi32>
}

// The caller has no more use for the argument, which the callee takes over.
// RUN: %{run} --entry=suspended_private --at-most=1,0 --arg=2 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[6, 6], [6, 6]]> : tensor<2x2xi32>
func.func @suspended_private(%n: index, %v: i32) -> tensor<?x?xi32> {
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v[%n, %n] : tensor<?x?xi32>
  %later = async.call @double_later(%go, %t) : (!async.token, tensor<?x?xi32>) -> !async.value<tensor<?x?xi32>>
  async.runtime.set_available %go : !async.token
  %r = async.await %later : !async.value<tensor<?x?xi32>>
  return %r : tensor<?x?xi32>
}

// RUN: %{run} --entry=suspended_public --at-most=2,1 --arg=2 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[6, 6], [6, 6]]> : tensor<2x2xi32>
func.func @suspended_public(%n: index, %v: i32) -> tensor<?x?xi32> {
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v[%n, %n] : tensor<?x?xi32>
  %later = async.call @double_later_public(%go, %t) : (!async.token, tensor<?x?xi32>) -> !async.value<tensor<?x?xi32>>
  async.runtime.set_available %go : !async.token
  %r = async.await %later : !async.value<tensor<?x?xi32>>
  return %r : tensor<?x?xi32>
}

// RUN: %{run} --entry=called_in_loop --at-most=4,0 --arg=3
// CHECK-NEXT: dense<[8, 16, 24, 32]> : tensor<4xi32>
func.func @called_in_loop(%n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant dense<[1, 2, 3, 4]> : !T
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> !T {
    %later = async.call @double(%t) : (!T) -> !async.value<!T>
    %next = async.await %later : !async.value<!T>
    scf.yield %next : !T
  }
  return %r : !T
}

async.func private @load_when(%go: !async.token, %m: !M) -> !async.value<i32> {
  %c0 = arith.constant 0 : index
  async.await %go : !async.token
  %x = memref.load %m[%c0] : !M
  return %x : i32
}

func.func private @start(%go: !async.token, %t: !T) -> !async.value<i32> attributes {no_inline} {
  %m = bufferization.to_buffer %t read_only : !T to !M
  %r = async.call @load_when(%go, %m) : (!async.token, !M) -> !async.value<i32>
  return %r : !async.value<i32>
}

// The callee cannot tell when the work ends, so its copy stays.
// RUN: %{run} --entry=started_by_callee --at-most=2,1 --kept=1 --arg=5 --arg=0
// CHECK-NEXT: 5
// CHECK-NEXT: 9
func.func @started_by_callee(%v: i32, %i: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %go = async.runtime.create : !async.token
  %t = tensor.splat %v : !T
  %r = call @start(%go, %t) : (!async.token, !T) -> !async.value<i32>
  %u = tensor.insert %nine into %t[%i] : !T
  %y = tensor.extract %u[%c0] : !T
  async.runtime.set_available %go : !async.token
  %x = async.await %r : !async.value<i32>
  return %x, %y : i32, i32
}

// RUN: FileCheck %s --match-full-lines < %t
