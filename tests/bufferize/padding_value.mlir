// A pad moves across the back edge even if the loop computes its value anew, as JAX's programs do.

// RUN: braid-opt %s --braid-bufferize=strict-loops -o %t
// RUN: run-twice %s --arg=3 --arg=5 --at-most=6,2 | FileCheck %s --match-full-lines
// RUN: run-twice %s --arg=0 --arg=5 --at-most=6,2 | FileCheck %s --match-full-lines --check-prefix=NONE

// [1, 2], [7, 6], [11, 12], [17, 16]
// CHECK: 17
// NONE: 1

!T = tensor<2xi32>

func.func @main(%n: index, %x: i8) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant dense<[1, 2]> : !T
  %narrow = tensor.from_elements %x : tensor<i8>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> !T {
    %one = tensor.empty() : tensor<i32>
    %wide = linalg.copy ins(%narrow : tensor<i8>) outs(%one : tensor<i32>) -> tensor<i32>
    %value = tensor.extract %wide[] : tensor<i32>
    %padded = tensor.pad %t low[1] high[1] {
    ^bb0(%j: index):
      tensor.yield %value : i32
    } : !T to tensor<4xi32>
    %left = tensor.extract_slice %padded[0] [2] [1] : tensor<4xi32> to !T
    %right = tensor.extract_slice %padded[2] [2] [1] : tensor<4xi32> to !T
    %empty = tensor.empty() : !T
    %next = linalg.add ins(%left, %right : !T, !T) outs(%empty : !T) -> !T
    scf.yield %next : !T
  }
  %r = tensor.extract %last[%c0] : !T
  return %r : i32
}
