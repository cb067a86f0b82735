// MLIR 22.1.8's --canonicalize gives the second copy of %value the wrong branch's result.

// RUN: braid-run %s --arg=5 | FileCheck %s --match-full-lines
// CHECK: 6

func.func @main(%limit: index) -> index {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c100 = arith.constant 100 : index
  %r:3 = scf.while (%i = %c0) : (index) -> (index, index, index) {
    %more = arith.cmpi slt, %i, %limit : index
    %value = scf.if %more -> index {
      %next = arith.addi %i, %c3 : index
      scf.yield %next : index
    } else {
      scf.yield %c100 : index
    }
    scf.condition(%more) %value, %value, %i : index, index, index
  } do {
  ^bb0(%unused: index, %next: index, %i: index):
    scf.yield %next : index
  }
  return %r#2 : index
}
