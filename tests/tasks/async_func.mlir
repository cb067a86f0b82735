// RUN: sh %S/check.sh %s %t

// An async.func runs on its caller's thread until it has to wait.
// CHECK: 1
// CHECK: 2
// CHECK: 3
// CHECK: 42

async.func @twice(%input: !async.value<i64>) -> (!async.token, !async.value<i64>) {
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  vector.print %c1 : i64
  %x = async.await %input : !async.value<i64>
  vector.print %c3 : i64
  %sum = arith.addi %x, %x : i64
  return %sum : i64
}

async.func @main() -> !async.value<i64> {
  %c2 = arith.constant 2 : i64
  %c21 = arith.constant 21 : i64
  %input = async.runtime.create : !async.value<i64>
  %done, %output = async.call @twice(%input)
      : (!async.value<i64>) -> (!async.token, !async.value<i64>)
  vector.print %c2 : i64
  async.runtime.store %c21, %input : !async.value<i64>
  async.runtime.set_available %input : !async.value<i64>
  async.await %done : !async.token
  %x = async.await %output : !async.value<i64>
  return %x : i64
}
