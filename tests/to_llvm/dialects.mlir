// Arguments keep the ops from being folded away.
// RUN: braid-run %s --no-pipeline --arg=3 --arg=8.0 | FileCheck %s --match-full-lines
// RUN: braid-run %s --arg=3 --arg=8.0 | FileCheck %s --match-full-lines

memref.global constant @matrix : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>

func.func private @scalars(%n: index, %x: f32) {
  // CHECK: 2
  %root = math.cbrt %x : f32
  vector.print %root : f32
  // CHECK-NEXT: 1
  %erf = math.erf %x : f32
  vector.print %erf : f32
  // CHECK-NEXT: 27
  %i = index.casts %n : index to i32
  %power = math.ipowi %i, %i : i32
  vector.print %power : i32
  // CHECK-NEXT: 512
  %cube = math.fpowi %x, %i : f32, i32
  vector.print %cube : f32
  // CHECK-NEXT: 2
  %c5 = arith.constant 5 : i32
  %ceiling = arith.ceildivsi %c5, %i : i32
  vector.print %ceiling : i32
  // CHECK-NEXT: 10
  %six = arith.constant 6.0 : f32
  %z = complex.create %six, %x : complex<f32>
  %length = complex.abs %z : complex<f32>
  vector.print %length : f32
  // CHECK-NEXT: 1
  %digits:2 = affine.delinearize_index %n into (4, 2) : index, index
  vector.print %digits#1 : index
  return
}

func.func private @loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %squares = memref.alloc(%n) : memref<?xindex>
  scf.forall (%i) in (%n) {
    %square = index.mul %i, %i
    memref.store %square, %squares[%i] : memref<?xindex>
  }
  // CHECK-NEXT: 5
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    %square = memref.load %squares[%i] : memref<?xindex>
    scf.reduce(%square : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  vector.print %sum : index

  // Poison is carried in and never read.
  // CHECK-NEXT: 4
  %none = ub.poison : memref<?xindex>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %none) -> memref<?xindex> {
    scf.yield %squares : memref<?xindex>
  }
  %largest = affine.load %last[2] : memref<?xindex>
  vector.print %largest : index
  memref.dealloc %squares : memref<?xindex>

  // Unless the scope gives its memory back, this takes 800 MB of stack.
  // CHECK-NEXT: 100000
  %trips = arith.constant 100000 : index
  %size = affine.apply affine_map<()[n] -> (n + 997)>()[%n]
  %count = scf.for %i = %c0 to %trips step %c1 iter_args(%before = %c0) -> index {
    %after = memref.alloca_scope -> index {
      %cells = memref.alloca(%size) : memref<?xindex>
      scf.for %j = %c0 to %n step %c1 {
        memref.store %j, %cells[%j] : memref<?xindex>
      }
      %one = memref.load %cells[%c1] : memref<?xindex>
      %next = arith.addi %before, %one : index
      memref.alloca_scope.return %next : index
    }
    scf.yield %after : index
  }
  vector.print %count : index
  return
}

func.func private @vectors(%x: f32) {
  %c0 = arith.constant 0 : index
  %matrix = memref.get_global @matrix : memref<2x3xf32>
  // CHECK-NEXT: ( ( 1, 2, 3, 8 ), ( 4, 5, 6, 8 ) )
  %padded = vector.transfer_read %matrix[%c0, %c0], %x : memref<2x3xf32>, vector<2x4xf32>
  vector.print %padded : vector<2x4xf32>
  // CHECK-NEXT: ( 14, 23 )
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %sums = vector.multi_reduction <add>, %padded, %zeros [1] : vector<2x4xf32> to vector<2xf32>
  vector.print %sums : vector<2xf32>
  return
}

func.func @main(%n: index, %x: f32) {
  call @scalars(%n, %x) : (index, f32) -> ()
  call @loops(%n) : (index) -> ()
  call @vectors(%x) : (f32) -> ()
  return
}
