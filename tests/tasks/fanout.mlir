// RUN: sh %S/check.sh %s %t

// 10000 independent tasks each store a square; main awaits the group and sums.
// CHECK: 333283335000

memref.global @input : memref<i64> = dense<10000>

func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %count = arith.index_cast %n : i64 to index
  %squares = memref.alloc(%count) : memref<?xi64>
  %group = async.create_group %count : !async.group
  scf.for %i = %c0 to %count step %c1 {
    %done = async.execute {
      %x = arith.index_cast %i : index to i64
      %square = arith.muli %x, %x : i64
      memref.store %square, %squares[%i] : memref<?xi64>
      async.yield
    }
    %rank = async.add_to_group %done, %group : !async.token
  }
  async.await_all %group
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%acc = %zero) -> i64 {
    %square = memref.load %squares[%i] : memref<?xi64>
    %sum = arith.addi %acc, %square : i64
    scf.yield %sum : i64
  }
  vector.print %total : i64
  memref.dealloc %squares : memref<?xi64>
  return
}
