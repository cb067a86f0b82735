// RUN: sh %S/check.sh %s %t

// 30,000 tasks await behind a function pointer, each for the one made after it.
// CHECK: 30000

func.func private @add_one(%value: !async.value<i64>) -> i64 {
  %c1 = arith.constant 1 : i64
  %x = async.await %value : !async.value<i64>
  %sum = arith.addi %x, %c1 : i64
  return %sum : i64
}

func.func @link(%callee: (!async.value<i64>) -> i64, %to: !async.value<i64>) -> !async.value<i64>
    attributes {no_inline} {
  %from = async.runtime.create : !async.value<i64>
  %done = async.execute {
    %x = func.call_indirect %callee(%from) : (!async.value<i64>) -> i64
    async.runtime.store %x, %to : !async.value<i64>
    async.runtime.set_available %to : !async.value<i64>
    async.yield
  }
  return %from : !async.value<i64>
}

func.func @main() -> !async.value<i64> {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %n = arith.constant 30000 : i64
  %callee = func.constant @add_one : (!async.value<i64>) -> i64
  // One thread runs this last.
  %early = async.execute {
    async.yield
  }
  %end = async.runtime.create : !async.value<i64>
  %gate = scf.for %i = %c0 to %n step %c1 iter_args(%to = %end) -> !async.value<i64> : i64 {
    %from = func.call @link(%callee, %to)
        : ((!async.value<i64>) -> i64, !async.value<i64>) -> !async.value<i64>
    scf.yield %from : !async.value<i64>
  }
  async.await %early : !async.token
  async.runtime.store %c0, %gate : !async.value<i64>
  async.runtime.set_available %gate : !async.value<i64>
  return %end : !async.value<i64>
}
