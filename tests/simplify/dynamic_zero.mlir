// No pass folds `x ^ x` to a constant, which could not have a dynamic size.
// RUN: braid-run %s --arg='dense<[3, 4]> : tensor<2xi64>' | FileCheck %s --match-full-lines

// CHECK: dense<[0, 0]> : tensor<2xi64>
func.func @main(%t: tensor<?xi64>) -> tensor<?xi64> {
  %r = arith.xori %t, %t : tensor<?xi64>
  return %r : tensor<?xi64>
}
