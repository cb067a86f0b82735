// Temporaries of a loop that are never alive together share memory, whatever their types.

// RUN: run-twice %s --entry=in_turn --arg=3 --at-most=1,0 | FileCheck %s --check-prefix=TURN
// RUN: braid-run %s --entry=in_turn --arg=3 --stats 2>&1 | FileCheck %s --check-prefix=PEAK -DBYTES=4096
// RUN: run-twice %s --entry=reshaped --arg=3 --at-most=2,0 | FileCheck %s --check-prefix=RESHAPED
// RUN: braid-run %s --entry=reshaped --arg=3 --stats 2>&1 | FileCheck %s --check-prefix=PEAK -DBYTES=128

// PEAK: peak bytes: [[BYTES]]{{$}}

// TURN: {{^}}7{{$}}
func.func @in_turn(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1.0 : f64
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> i32 {
    %a = tensor.splat %zero : tensor<1024xi32>
    %a1 = tensor.insert %s into %a[%i] : tensor<1024xi32>
    %j = arith.minui %i, %n : index
    %x = tensor.extract %a1[%j] : tensor<1024xi32>
    %f = arith.sitofp %x : i32 to f64
    %b = tensor.splat %one : tensor<20x20xf64>
    %b1 = tensor.insert %f into %b[%i, %c1] : tensor<20x20xf64>
    %y = tensor.extract %b1[%j, %c1] : tensor<20x20xf64>
    %z = tensor.extract %b1[%j, %c0] : tensor<20x20xf64>
    %twice = arith.addf %y, %y : f64
    %sum = arith.addf %twice, %z : f64
    %next = arith.fptosi %sum : f64 to i32
    scf.yield %next : i32
  }
  return %r : i32
}

// What the loop carries also serves a temporary of another shape. Each step rotates the four bits of
// an element's position, by one and then by two, so three steps are a rotation by one.
// RESHAPED: {{^}}8{{$}}
func.func @reshaped(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<16xi32>
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start) -> tensor<16xi32> {
    %a = tensor.expand_shape %x [[0, 1]] output_shape [2, 8] : tensor<16xi32> into tensor<2x8xi32>
    %e = tensor.empty() : tensor<8x2xi32>
    %t = linalg.transpose ins(%a : tensor<2x8xi32>) outs(%e : tensor<8x2xi32>) permutation = [1, 0]
    %y = tensor.collapse_shape %t [[0, 1]] : tensor<8x2xi32> into tensor<16xi32>
    %b = tensor.expand_shape %y [[0, 1]] output_shape [4, 4] : tensor<16xi32> into tensor<4x4xi32>
    %f = tensor.empty() : tensor<4x4xi32>
    %u = linalg.transpose ins(%b : tensor<4x4xi32>) outs(%f : tensor<4x4xi32>) permutation = [1, 0]
    %z = tensor.collapse_shape %u [[0, 1]] : tensor<4x4xi32> into tensor<16xi32>
    scf.yield %z : tensor<16xi32>
  }
  %r = tensor.extract %end[%c1] : tensor<16xi32>
  return %r : i32
}
