// The shape of tpp-mlir's pipeline: kernels that write their arguments, copies as linalg.copy,
// dropped results and upstream's deallocation.

// DEFINE: %{before} = --eliminate-empty-tensors --empty-tensor-to-alloc-tensor
// DEFINE: %{after} = --canonicalize --cse --drop-equivalent-buffer-results --buffer-deallocation-pipeline
// RUN: hooks-opt %s %{before} --pipeline-with-linalg-copy %{after} -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.copy
// RUN: braid-run %t --no-pipeline | FileCheck %s --check-prefix=OUT --match-full-lines

// RUN: braid-opt %s %{before} --braid-bufferize='writable-arguments results-may-alias frees=false' %{after} -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: braid-run %t --no-pipeline | FileCheck %s --check-prefix=OUT --match-full-lines

// Upstream gives the same signature. MLIR 21 drops the result, and 22 leaves a public function alone.
// RUN: grep 'func @layer' %t > %t.signature
// RUN: braid-opt %s %{before} --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
// RUN:   %{after} | grep 'func @layer' | diff - %t.signature

// OUT:      16
// OUT-NEXT: 1

!T = tensor<2x2xi32>

// CHECK-LABEL: func.func @layer(
// CHECK-NEXT:    linalg.matmul {{.*}} outs(%arg1 :
func.func @layer(%a: !T, %c: !T) -> !T {
  %r = linalg.matmul ins(%a, %a : !T, !T) outs(%c : !T) -> !T
  return %r : !T
}

func.func @main() -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !T
  %r = call @layer(%a, %a) : (!T, !T) -> !T
  %s = call @layer(%a, %r) : (!T, !T) -> !T
  %x = tensor.extract %s[%c0, %c0] : !T
  %old = tensor.extract %a[%c0, %c0] : !T
  %sum = arith.addi %x, %old : i32
  return %sum, %old : i32, i32
}
