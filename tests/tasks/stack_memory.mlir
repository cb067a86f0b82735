// RUN: sh %S/check.sh %s %t

// A task's stack memory lasts across its awaits, and its children may use it.

func.func private @fill(%cells: memref<?xi64>, %x: i64) -> !async.token {
  %done = async.execute {
    linalg.fill ins(%x : i64) outs(%cells : memref<?xi64>)
    async.yield
  }
  return %done : !async.token
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %seven = arith.constant 7 : i64

  // CHECK: 7
  // CHECK: 0
  %fixed = async.execute {
    %cells = memref.alloca() {alignment = 256} : memref<4xi64>
    %view = memref.cast %cells : memref<4xi64> to memref<?xi64>
    %filled = func.call @fill(%view, %seven) : (memref<?xi64>, i64) -> !async.token
    async.await %filled : !async.token
    %x = memref.load %cells[%c1] : memref<4xi64>
    vector.print %x : i64
    %c256 = arith.constant 256 : index
    %address = memref.extract_aligned_pointer_as_index %cells : memref<4xi64> -> index
    %misalignment = arith.remui %address, %c256 : index
    vector.print %misalignment : index
    async.yield
  }

  // Sizes that vary, in a loop.
  // CHECK: 6
  %varying = async.execute [%fixed] {
    %total = scf.for %i = %c1 to %c4 step %c1 iter_args(%sum = %zero) -> i64 {
      %x = memref.alloca_scope -> i64 {
        %cells = memref.alloca(%i) : memref<?xi64>
        %value = arith.index_cast %i : index to i64
        %filled = func.call @fill(%cells, %value) : (memref<?xi64>, i64) -> !async.token
        async.await %filled : !async.token
        %first = memref.load %cells[%c0] : memref<?xi64>
        memref.alloca_scope.return %first : i64
      }
      %next = arith.addi %sum, %x : i64
      scf.yield %next : i64
    }
    vector.print %total : i64
    async.yield
  }
  async.await %varying : !async.token
  return
}
