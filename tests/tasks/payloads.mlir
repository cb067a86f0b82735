// RUN: sh %S/check.sh %s %t

// Odd sizes, wide alignments, buffers and handles pass through one frame.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2.0 : f32
  %buffer = memref.alloc(%c3) : memref<?xf32>
  memref.store %two, %buffer[%c0] : memref<?xf32>
  %loaded = memref.load %buffer[%c0] : memref<?xf32>
  %byte = arith.fptosi %loaded : f32 to i8
  %lanes = vector.broadcast %loaded : f32 to vector<16xf32>
  %cell = memref.alloca() : memref<index>
  %unused = ub.poison : !async.token
  %done, %r:6 = async.execute -> (!async.value<i8>, !async.value<vector<16xf32>>,
      !async.value<!async.token>, !async.value<memref<?xf32>>, !async.value<complex<f32>>,
      !async.value<!async.token>) {
    %inner = async.execute {
      %size = memref.dim %buffer, %c0 : memref<?xf32>
      memref.store %size, %cell[] : memref<index>
      async.yield
    }
    %next = arith.addi %byte, %byte : i8
    %squares = arith.mulf %lanes, %lanes : vector<16xf32>
    %z = complex.create %two, %loaded : complex<f32>
    async.yield %next, %squares, %inner, %buffer, %z, %unused
        : i8, vector<16xf32>, !async.token, memref<?xf32>, complex<f32>, !async.token
  }

  // CHECK: 4
  %a = async.await %r#0 : !async.value<i8>
  vector.print %a : i8
  // CHECK: 64
  %b = async.await %r#1 : !async.value<vector<16xf32>>
  %sum = vector.reduction <add>, %b : vector<16xf32> into f32
  vector.print %sum : f32
  // CHECK: 3
  %c = async.await %r#2 : !async.value<!async.token>
  async.await %c : !async.token
  %size = memref.load %cell[] : memref<index>
  vector.print %size : index
  // CHECK: 2
  %e = async.await %r#4 : !async.value<complex<f32>>
  %im = complex.im %e : complex<f32>
  vector.print %im : f32

  // Nothing awaits this task, and it still runs.
  // CHECK: 2
  %last = async.execute (%r#3 as %d: !async.value<memref<?xf32>>) {
    %x = memref.load %d[%c0] : memref<?xf32>
    vector.print %x : f32
    memref.dealloc %d : memref<?xf32>
    async.yield
  }
  return
}
