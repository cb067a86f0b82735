// What the optimizer must not assume of memory.

!T = tensor<20xi32>
!M = memref<20xi32>

// The squares are of the memref as it was.
// RUN: same-output %s --entry=overwritten --arg='dense<3>' --arg=10 | FileCheck %s --check-prefix=OLD
// OLD: dense<[18, 18,
func.func @overwritten(%m: !M, %x: i32) -> !T {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %empty = tensor.empty() : !T
  %squares = linalg.mul ins(%t, %t : !T, !T) outs(%empty : !T) -> !T
  linalg.fill ins(%x : i32) outs(%m : !M)
  %r = linalg.add ins(%squares, %squares : !T, !T) outs(%empty : !T) -> !T
  return %r : !T
}

// With no rows, the loads of a panel would be out of bounds.
// RUN: same-output %s --entry=no_rows --arg='dense<> : tensor<0x256xf32>' \
// RUN:   --arg='dense<> : tensor<0x100000000xf32>' | FileCheck %s --check-prefix=NONE
// NONE: tensor<0x256xf32>
func.func @no_rows(%a: tensor<?x256xf32>, %b: tensor<?x?xf32>) -> tensor<?x256xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } ins(%a : tensor<?x256xf32>) outs(%a : tensor<?x256xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %j = linalg.index 1 : index
    %k = linalg.index 2 : index
    %y = tensor.extract %b[%k, %j] : tensor<?x?xf32>
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<?x256xf32>
  return %r : tensor<?x256xf32>
}

// Sizes may disagree in code that never runs. Without the dynamic operand, the verifier would see it.
// RUN: braid-opt %s --braid-optimize | FileCheck %s
// CHECK-LABEL: @disagreeing
// CHECK: linalg.add
func.func @disagreeing(%n: index, %x: i32, %short: tensor<10xi32>, %out: !T) -> !T {
  %empty = tensor.empty(%n) : tensor<?xi32>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
  %r = linalg.add ins(%filled, %short : tensor<?xi32>, tensor<10xi32>) outs(%out : !T) -> !T
  return %r : !T
}
