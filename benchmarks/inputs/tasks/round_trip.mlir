// N times, the caller starts one task and awaits it.

func.func @graph(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> i64 : i64 {
    %done, %later = async.execute -> !async.value<i64> {
      %next = arith.addi %sum, %i : i64
      async.yield %next : i64
    }
    %next = async.await %later : !async.value<i64>
    scf.yield %next : i64
  }
  return %total : i64
}
