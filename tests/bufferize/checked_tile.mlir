// A tile is not written to its place before the check that the place exists.

// RUN: braid-opt %s --braid-bufferize -o %t
// RUN: not braid-run %t --no-pipeline --arg=100000000000 --arg=3 2>&1 | FileCheck %s

// CHECK: assertion failed: out of range
func.func @main(%i: index, %v: i32) -> tensor<8xi32> {
  %c6 = arith.constant 6 : index
  %z = arith.constant 0 : i32
  %t = tensor.splat %z : tensor<8xi32>
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%v : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %ok = arith.cmpi ule, %i, %c6 : index
  cf.assert %ok, "out of range"
  %u = tensor.insert_slice %f into %t[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %u : tensor<8xi32>
}
