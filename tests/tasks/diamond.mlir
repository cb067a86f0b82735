// RUN: sh %S/check.sh %s %t

// Four tasks in a diamond: two branches read one source and a last task joins
// them.
// CHECK: 28392

memref.global @input : memref<i64> = dense<13>

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %t0, %top = async.execute -> !async.value<i64> {
    %r = arith.muli %n, %n : i64
    async.yield %r : i64
  }
  %t1, %left = async.execute (%top as %x: !async.value<i64>) -> !async.value<i64> {
    %r = arith.addi %x, %n : i64
    async.yield %r : i64
  }
  %t2, %right = async.execute (%top as %x: !async.value<i64>) -> !async.value<i64> {
    %r = arith.subi %x, %n : i64
    async.yield %r : i64
  }
  %t3, %bottom = async.execute (%left as %x: !async.value<i64>,
                                %right as %y: !async.value<i64>) -> !async.value<i64> {
    %r = arith.muli %x, %y : i64
    async.yield %r : i64
  }
  %result = async.await %bottom : !async.value<i64>
  vector.print %result : i64
  return
}
