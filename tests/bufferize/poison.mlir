// --lift-cf-to-scf passes poison for the tensors that a path does not use.

// RUN: braid-opt %s --lift-cf-to-scf > %t.lifted
// RUN: FileCheck %s --check-prefix=LIFTED < %t.lifted
// RUN: braid-run %t.lifted --stats --arg=5 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats --arg=5 2>&1 | FileCheck %s --match-full-lines

// LIFTED-DAG: ub.poison : tensor<?xi64>
// LIFTED-DAG: ub.poison : tensor<2xi64>

// CHECK:      dense<[1, 2, 3, 4, 5]> : tensor<5xi64>
// CHECK-NEXT: dense<[6, 1]> : tensor<2xi64>
// CHECK:      allocations: [[#COUNT:]]
// CHECK-NEXT: frees: [[#COUNT]]
func.func @main(%n: index) -> (tensor<?xi64>, tensor<2xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %ones = tensor.splat %one[%n] : tensor<?xi64>
  %start = tensor.splat %one : tensor<2xi64>
  cf.br ^head(%ones, %start, %c0 : tensor<?xi64>, tensor<2xi64>, index)
^head(%list: tensor<?xi64>, %counter: tensor<2xi64>, %i: index):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %count = tensor.extract %counter[%c0] : tensor<2xi64>
  %higher = arith.addi %count, %one : i64
  %nextList = tensor.insert %count into %list[%i] : tensor<?xi64>
  %nextCounter = tensor.insert %higher into %counter[%c0] : tensor<2xi64>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%nextList, %nextCounter, %next : tensor<?xi64>, tensor<2xi64>, index)
^exit:
  return %list, %counter : tensor<?xi64>, tensor<2xi64>
}
