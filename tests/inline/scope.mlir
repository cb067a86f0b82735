// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s < %t
// RUN: braid-run %s --no-pipeline | FileCheck %s --check-prefix=RESULT
// RUN: braid-run %t --no-pipeline | FileCheck %s --check-prefix=RESULT
// RESULT: {{^}}749500{{$}}

func.func private @double_if_odd(%x: index) -> index {
  %odd = arith.index_cast %x : index to i1
  cf.cond_br %odd, ^odd, ^even
^odd:
  %sum = arith.addi %x, %x : index
  return %sum : index
^even:
  return %x : index
}

// CHECK-NOT: func private
// CHECK:      memref.alloca_scope
// CHECK:        scf.execute_region
// CHECK:          cf.cond_br
// CHECK-NOT: call
func.func @main() -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %end = arith.constant 1000 : index
  %total = scf.for %i = %zero to %end step %one iter_args(%sum = %zero) -> index {
    %part = memref.alloca_scope -> index {
      %size = arith.addi %i, %one : index
      %slot = memref.alloca(%size) : memref<?xindex>
      %value = func.call @double_if_odd(%i) : (index) -> index
      memref.store %value, %slot[%i] : memref<?xindex>
      %loaded = memref.load %slot[%i] : memref<?xindex>
      memref.alloca_scope.return %loaded : index
    }
    %next = arith.addi %sum, %part : index
    scf.yield %next : index
  }
  return %total : index
}
