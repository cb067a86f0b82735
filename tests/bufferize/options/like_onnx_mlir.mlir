// The shape of onnx-mlir's pipeline: linalg first, with the ops of a later stage left on tensors,
// and at the end upstream's hoisting, deallocation and stack promotion.

// DEFINE: %{first} = --braid-bufferize='allow-unknown-ops dialect-filter=linalg,tensor,bufferization frees=false'
// DEFINE: %{last} = --canonicalize --buffer-loop-hoisting --promote-buffers-to-stack --buffer-deallocation-pipeline \
// DEFINE:   --convert-bufferization-to-memref
// RUN: braid-opt %s %{first} | FileCheck %s
// RUN: braid-opt %s %{first} --convert-elementwise-to-linalg --braid-bufferize=frees=false %{last} \
// RUN:   | braid-run - --no-pipeline --arg=3 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s %{first} --convert-elementwise-to-linalg \
// RUN:   --one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops' %{last} \
// RUN:   | braid-run - --no-pipeline --arg=3 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-run %s --arg=3 | FileCheck %s --check-prefix=OUT --match-full-lines

// OUT: 84

!T = tensor<2x2xi32>

// CHECK-LABEL: func.func private @model(%{{.*}}: tensor<2x2xi32>) -> tensor<2x2xi32>
// CHECK:         linalg.matmul {{.*}} outs(%[[PRODUCT:.*]] : memref<2x2xi32>)
// CHECK-NEXT:    %[[T:.*]] = bufferization.to_tensor %[[PRODUCT]] restrict
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi %[[T]], %arg0 : tensor<2x2xi32>
// CHECK-NEXT:    %[[MAX:.*]] = arith.maxsi %[[SUM]], %arg0 : tensor<2x2xi32>
// CHECK-NEXT:    return %[[MAX]]
func.func private @model(%x: !T) -> !T {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : !T
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : !T) -> !T
  %product = linalg.matmul ins(%x, %x : !T, !T) outs(%zeros : !T) -> !T
  %sum = arith.addi %product, %x : !T
  %r = arith.maxsi %sum, %x : !T
  return %r : !T
}

// Each element is 3, then 21.
func.func @main(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %t = tensor.splat %x : !T
  %y = call @model(%t) : (!T) -> !T
  %init = tensor.from_elements %zero : tensor<i32>
  %sum = linalg.reduce { arith.addi } ins(%y : !T) outs(%init : tensor<i32>) dimensions = [0, 1]
  %r = tensor.extract %sum[] : tensor<i32>
  return %r : i32
}
