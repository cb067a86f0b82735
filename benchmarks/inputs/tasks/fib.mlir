// Fibonacci(N) with one task per call; inner tasks await their two children.

func.func private @fib(%n: i64) -> !async.value<i64> {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %small = arith.cmpi slt, %n, %c2 : i64
  cf.cond_br %small, ^leaf, ^inner
^leaf:
  %leaf_done, %leaf = async.execute -> !async.value<i64> {
    async.yield %n : i64
  }
  return %leaf : !async.value<i64>
^inner:
  %inner_done, %inner = async.execute -> !async.value<i64> {
    %n1 = arith.subi %n, %c1 : i64
    %n2 = arith.subi %n, %c2 : i64
    %left = func.call @fib(%n1) : (i64) -> !async.value<i64>
    %right = func.call @fib(%n2) : (i64) -> !async.value<i64>
    %a = async.await %left : !async.value<i64>
    %b = async.await %right : !async.value<i64>
    %sum = arith.addi %a, %b : i64
    async.yield %sum : i64
  }
  return %inner : !async.value<i64>
}

func.func @graph(%n: i64) -> i64 {
  %future = call @fib(%n) : (i64) -> !async.value<i64>
  %result = async.await %future : !async.value<i64>
  return %result : i64
}
