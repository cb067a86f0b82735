// RUN: sh %S/check.sh %s %t

// Fibonacci(15) where each call starts one task and awaits it from ordinary
// function code, which may itself be running inside a task.
// CHECK: 610

memref.global @input : memref<i64> = dense<15>

func.func private @fib(%n: i64) -> i64 {
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %small = arith.cmpi slt, %n, %c2 : i64
  cf.cond_br %small, ^leaf, ^inner
^leaf:
  return %n : i64
^inner:
  %done, %left = async.execute -> !async.value<i64> {
    %n1 = arith.subi %n, %c1 : i64
    %r = func.call @fib(%n1) : (i64) -> i64
    async.yield %r : i64
  }
  %n2 = arith.subi %n, %c2 : i64
  %b = call @fib(%n2) : (i64) -> i64
  %a = async.await %left : !async.value<i64>
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %result = call @fib(%n) : (i64) -> i64
  vector.print %result : i64
  return
}
