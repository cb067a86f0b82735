// A chain of N tasks, each computing 31 * previous + its index, built by
// halving the index range recursively.

func.func private @extend(%previous: !async.value<i64>, %from: i64, %count: i64)
    -> !async.value<i64> {
  %c1 = arith.constant 1 : i64
  %c31 = arith.constant 31 : i64
  %single = arith.cmpi eq, %count, %c1 : i64
  cf.cond_br %single, ^link, ^split
^link:
  %done, %next = async.execute (%previous as %x: !async.value<i64>) -> !async.value<i64> {
    %scaled = arith.muli %x, %c31 : i64
    %r = arith.addi %scaled, %from : i64
    async.yield %r : i64
  }
  return %next : !async.value<i64>
^split:
  %half = arith.shrui %count, %c1 : i64
  %rest = arith.subi %count, %half : i64
  %middle = arith.addi %from, %half : i64
  %front = call @extend(%previous, %from, %half) : (!async.value<i64>, i64, i64) -> !async.value<i64>
  %back = call @extend(%front, %middle, %rest) : (!async.value<i64>, i64, i64) -> !async.value<i64>
  return %back : !async.value<i64>
}

func.func @graph(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %started, %first = async.execute -> !async.value<i64> {
    async.yield %c1 : i64
  }
  %last = call @extend(%first, %c0, %n) : (!async.value<i64>, i64, i64) -> !async.value<i64>
  %result = async.await %last : !async.value<i64>
  return %result : i64
}
