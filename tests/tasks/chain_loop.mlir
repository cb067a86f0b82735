// RUN: sh %S/check.sh %s %t

// A chain of 10000 tasks, each computing 31 * previous + its index, built by an
// scf.for that carries the !async.value.
// CHECK: -1988340066985410167

memref.global @input : memref<i64> = dense<10000>

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c31 = arith.constant 31 : i64
  %started, %first = async.execute -> !async.value<i64> {
    async.yield %c1 : i64
  }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %first)
      -> !async.value<i64> : i64 {
    %done, %next = async.execute (%previous as %x: !async.value<i64>) -> !async.value<i64> {
      %scaled = arith.muli %x, %c31 : i64
      %r = arith.addi %scaled, %i : i64
      async.yield %r : i64
    }
    scf.yield %next : !async.value<i64>
  }
  %result = async.await %last : !async.value<i64>
  vector.print %result : i64
  return
}
