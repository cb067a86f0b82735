// RUN: sh %S/check.sh %s %t
// RUN: not braid-run %s --entry=chain --arg=30000 --threads=1 2>&1 | FileCheck %s --check-prefix=LIMIT

// With stack memory of unknown size, a task keeps its stack while it waits.
// Each waits for the one made after it, and the last for main, which must not
// be buried beneath them.
// CHECK: 50
// LIMIT: error: out of stacks, with {{[0-9]+}} tasks in a blocking await

func.func @chain(%n: index) -> !async.value<index> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // One thread runs this last.
  %early = async.execute {
    async.yield
  }
  %end = async.runtime.create : !async.value<index>
  %gate = scf.for %i = %c0 to %n step %c1 iter_args(%to = %end) -> !async.value<index> {
    %from = async.runtime.create : !async.value<index>
    %done = async.execute {
      %cells = memref.alloca(%n) : memref<?xi8>
      %one = arith.constant 1 : i8
      memref.store %one, %cells[%i] : memref<?xi8>
      %x = async.await %from : !async.value<index>
      %cell = memref.load %cells[%i] : memref<?xi8>
      %step = arith.index_cast %cell : i8 to index
      %sum = arith.addi %x, %step : index
      async.runtime.store %sum, %to : !async.value<index>
      async.runtime.set_available %to : !async.value<index>
      async.yield
    }
    scf.yield %from : !async.value<index>
  }
  async.await %early : !async.token
  async.runtime.store %c0, %gate : !async.value<index>
  async.runtime.set_available %gate : !async.value<index>
  return %end : !async.value<index>
}

func.func @main() -> !async.value<index> {
  %n = arith.constant 50 : index
  %end = call @chain(%n) : (index) -> !async.value<index>
  return %end : !async.value<index>
}
