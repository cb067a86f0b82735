// Faults of upstream's rewrites that show only in what the bufferizer refuses.

// RUN: braid-opt %s --braid-canonicalize | FileCheck %s

// CHECK-LABEL: @cast_of_empty
// CHECK: return %{{.*}} : tensor<2xi32, "tag">
func.func @cast_of_empty(%n: index) -> tensor<2xi32, "tag"> {
  %e = tensor.empty(%n) : tensor<?xi32, "tag">
  %r = tensor.cast %e : tensor<?xi32, "tag"> to tensor<2xi32, "tag">
  return %r : tensor<2xi32, "tag">
}

// CHECK-LABEL: @identity_transpose
// CHECK: return %{{.*}} : tensor<2xi32, "tag">
func.func @identity_transpose(%t: tensor<2xi32>, %init: tensor<2xi32, "tag">) -> tensor<2xi32, "tag"> {
  %r = linalg.transpose ins(%t : tensor<2xi32>) outs(%init : tensor<2xi32, "tag">) permutation = [0]
  return %r : tensor<2xi32, "tag">
}

// A constant cannot have these shapes.
// CHECK-LABEL: @zero_of_dynamic_shape
// CHECK-NOT: arith.constant
// CHECK: return
func.func @zero_of_dynamic_shape(%a: tensor<?xi64>, %b: tensor<?xi64>, %u: tensor<*xi8>)
    -> (tensor<?xi64>, tensor<?xi64>, tensor<*xi8>) {
  %x = arith.xori %a, %a : tensor<?xi64>
  %difference = arith.subi %a, %b : tensor<?xi64>
  %y = arith.subi %difference, %a : tensor<?xi64>
  %z = arith.subi %u, %u : tensor<*xi8>
  return %x, %y, %z : tensor<?xi64>, tensor<?xi64>, tensor<*xi8>
}
