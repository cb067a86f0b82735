// RUN: braid-opt %s --braid-inline="default-pipeline=" --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

func.func @copied(%x: index) -> index {
  %0 = scf.for %i = %x to %x step %x iter_args(%a = %x) -> index {
    %1 = index.mul %a, %i {app.tag} loc("in_copied")
    scf.yield %1 : index
  } loc("loop")
  return %0 : index
}

func.func private @moved(%x: index) -> index {
  %0 = builtin.unrealized_conversion_cast %x : index to index loc("in_moved")
  %1 = call @copied(%0) : (index) -> index loc("second_call")
  return %1 : index
}

// CHECK-LABEL: func @main
// CHECK-NEXT: loc(callsite("in_moved" at "first_call"))
// CHECK: index.mul {{.*}} {app.tag} loc(callsite("in_copied" at callsite("second_call" at "first_call")))
// CHECK: } loc(callsite("loop" at callsite("second_call" at "first_call")))
func.func @main(%x: index) -> index {
  %0 = call @moved(%x) : (index) -> index loc("first_call")
  return %0 : index
}
