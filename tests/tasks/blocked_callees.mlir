// RUN: sh %S/check.sh %s %t

// 100,000 tasks wait at once, each inside a call. That is more than the system
// would give stacks for. The gate opens only when the last has arrived.
// CHECK: 5000650000

memref.global @arrived : memref<i64> = dense<0>

func.func private @pass(%gate: !async.value<i64>, %i: i64) -> i64 attributes {no_inline} {
  %c1 = arith.constant 1 : i64
  %c7 = arith.constant 7 : i64
  %last = arith.constant 99999 : i64
  %arrived = memref.get_global @arrived : memref<i64>
  %before = memref.atomic_rmw addi %c1, %arrived[] : (i64, memref<i64>) -> i64
  %opens = arith.cmpi eq, %before, %last : i64
  scf.if %opens {
    async.runtime.store %c7, %gate : !async.value<i64>
    async.runtime.set_available %gate : !async.value<i64>
  }
  %x = async.await %gate : !async.value<i64>
  %sum = arith.addi %x, %i : i64
  return %sum : i64
}

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %n = arith.constant 100000 : i64
  %gate = async.runtime.create : !async.value<i64>
  %started, %zero = async.execute -> !async.value<i64> {
    async.yield %c0 : i64
  }
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %zero) -> !async.value<i64> : i64 {
    %done, %next = async.execute -> !async.value<i64> {
      %x = func.call @pass(%gate, %i) : (!async.value<i64>, i64) -> i64
      %y = async.await %previous : !async.value<i64>
      %sum = arith.addi %x, %y : i64
      async.yield %sum : i64
    }
    scf.yield %next : !async.value<i64>
  }
  %result = async.await %total : !async.value<i64>
  vector.print %result : i64
  return
}
