// N independent tasks each store a square; the caller awaits their group and sums.

func.func @graph(%n: i64) -> i64 {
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
  memref.dealloc %squares : memref<?xi64>
  return %total : i64
}
