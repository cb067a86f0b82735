// RUN: sh %S/check.sh %s %t

// A task recurses 300,000 calls deep, and awaits at the bottom.
// CHECK: 300005

func.func private @descend(%n: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %bottom = arith.cmpi eq, %n, %c0 : i64
  %result = scf.if %bottom -> i64 {
    %done, %five = async.execute -> !async.value<i64> {
      %c5 = arith.constant 5 : i64
      async.yield %c5 : i64
    }
    %x = async.await %five : !async.value<i64>
    scf.yield %x : i64
  } else {
    %m = arith.subi %n, %c1 : i64
    %below = func.call @descend(%m) : (i64) -> i64
    %x = arith.addi %below, %c1 : i64
    scf.yield %x : i64
  }
  return %result : i64
}

func.func @main() -> !async.value<i64> {
  %done, %value = async.execute -> !async.value<i64> {
    %n = arith.constant 300000 : i64
    %x = func.call @descend(%n) : (i64) -> i64
    async.yield %x : i64
  }
  return %value : !async.value<i64>
}
