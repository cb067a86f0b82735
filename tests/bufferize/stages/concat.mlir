// Each stage leaves valid IR, even for an empty operand or sizes that cannot occur.

// RUN: braid-opt %s --braid-bufferize-prepare | FileCheck %s --implicit-check-not=tensor.concat

// CHECK-LABEL: func.func @empty_at_end(
// CHECK:         tensor.insert_slice %arg1 into %{{.*}}[%c3] [0] [1]
func.func @empty_at_end(%a: tensor<3xi32>, %none: tensor<0xi32>) -> tensor<3xi32> {
  %r = tensor.concat dim(0) %a, %none : (tensor<3xi32>, tensor<0xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// CHECK-LABEL: func.func @never_called(
// CHECK:         tensor.empty() : tensor<8xi32, "ring">
func.func @never_called(%a: tensor<6xi32, "ring">, %b: tensor<4xi32, "ring">) -> tensor<8xi32, "ring"> {
  %any = tensor.cast %a : tensor<6xi32, "ring"> to tensor<?xi32, "ring">
  %r = tensor.concat dim(0) %any, %b : (tensor<?xi32, "ring">, tensor<4xi32, "ring">) -> tensor<8xi32, "ring">
  return %r : tensor<8xi32, "ring">
}
