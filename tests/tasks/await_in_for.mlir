// RUN: sh %S/check.sh %s %t

// A task sums squares, awaiting one child task per scf.for iteration.
// CHECK: 285

memref.global @input : memref<i64> = dense<10>

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %finished, %future = async.execute -> !async.value<i64> {
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %c0) -> i64 : i64 {
      %done, %later = async.execute -> !async.value<i64> {
        %r = arith.muli %i, %i : i64
        async.yield %r : i64
      }
      %square = async.await %later : !async.value<i64>
      %sum = arith.addi %acc, %square : i64
      scf.yield %sum : i64
    }
    async.yield %total : i64
  }
  %result = async.await %future : !async.value<i64>
  vector.print %result : i64
  return
}
