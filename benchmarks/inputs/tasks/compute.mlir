// Two independent tasks each take N steps of a random number generator.

func.func private @start(%seed: i64, %n: i64) -> !async.value<i64> {
  %done, %state = async.execute -> !async.value<i64> {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %c29 = arith.constant 29 : i64
    %factor = arith.constant 6364136223846793005 : i64
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %seed) -> i64 : i64 {
      %high = arith.shrui %x, %c29 : i64
      %mixed = arith.xori %x, %high : i64
      %next = arith.muli %mixed, %factor : i64
      scf.yield %next : i64
    }
    async.yield %last : i64
  }
  return %state : !async.value<i64>
}

func.func @graph(%n: i64) -> i64 {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %left = call @start(%c1, %n) : (i64, i64) -> !async.value<i64>
  %right = call @start(%c2, %n) : (i64, i64) -> !async.value<i64>
  %a = async.await %left : !async.value<i64>
  %b = async.await %right : !async.value<i64>
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}
