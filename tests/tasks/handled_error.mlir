// RUN: sh %S/check.sh %s %t

// A cf.assert fails inside a task. Prints the error flags of that task, of its
// dependent and of an unrelated task, then a cell the dependent must not write.
// CHECK: 1
// CHECK: 1
// CHECK: 0
// CHECK: 4

memref.global @input : memref<i64> = dense<4>

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %c0 = arith.constant 0 : i64
  %failing = async.execute {
    %ok = arith.cmpi slt, %n, %c0 : i64
    cf.assert %ok, "input must be negative"
    async.yield
  }
  %dependent = async.execute [%failing] {
    memref.store %c0, %input[] : memref<i64>
    async.yield
  }
  %unrelated = async.execute {
    async.yield
  }
  async.runtime.await %failing : !async.token
  %failing_error = async.runtime.is_error %failing : !async.token
  %failing_flag = arith.extui %failing_error : i1 to i64
  vector.print %failing_flag : i64
  async.runtime.await %dependent : !async.token
  %dependent_error = async.runtime.is_error %dependent : !async.token
  %dependent_flag = arith.extui %dependent_error : i1 to i64
  vector.print %dependent_flag : i64
  async.runtime.await %unrelated : !async.token
  %unrelated_error = async.runtime.is_error %unrelated : !async.token
  %unrelated_flag = arith.extui %unrelated_error : i1 to i64
  vector.print %unrelated_flag : i64
  %cell = memref.load %input[] : memref<i64>
  vector.print %cell : i64
  return
}
