// RUN: braid-run %s --no-optimize --arg=1 --arg='dense<-0.0>' | FileCheck %s --match-full-lines
// CHECK-COUNT-3: -0.0
// CHECK-NEXT: (-0.0, -0.0)

func.func @main(%i: index, %given: tensor<2x3xf64>) -> (f32, f64, f32, complex<f32>) {
  %zeros = arith.constant dense<-0.0> : tensor<2x3xf32>
  %a = tensor.extract %zeros[%i, %i] : tensor<2x3xf32>
  %b = tensor.extract %given[%i, %i] : tensor<2x3xf64>
  %lanes = arith.constant dense<-0.0> : vector<2x3xf32>
  %lane = call @last(%lanes) : (vector<2x3xf32>) -> f32
  %pairs = arith.constant dense<(-0.0, -0.0)> : tensor<2xcomplex<f32>>
  %c = call @load(%pairs, %i) : (tensor<2xcomplex<f32>>, index) -> complex<f32>
  return %a, %b, %lane, %c : f32, f64, f32, complex<f32>
}

func.func private @last(%lanes: vector<2x3xf32>) -> f32 attributes {no_inline} {
  %r = vector.extract %lanes[1, 2] : f32 from vector<2x3xf32>
  return %r : f32
}

func.func private @load(%t: tensor<2xcomplex<f32>>, %i: index) -> complex<f32> attributes {no_inline} {
  %r = tensor.extract %t[%i] : tensor<2xcomplex<f32>>
  return %r : complex<f32>
}
