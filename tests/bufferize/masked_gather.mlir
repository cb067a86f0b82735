// A gather needs a dense copy of a strided slice, and the region of its mask has no room for one.

// RUN: run-twice %s --at-most=1,1 | FileCheck %s
// CHECK: ( 5, 1 )

func.func @main() {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
  %odd = call @opaque(%t) : (tensor<6xi32>) -> tensor<3xi32>
  %at = arith.constant dense<[2, 0]> : vector<2xindex>
  %all = arith.constant dense<true> : vector<2xi1>
  %zeros = arith.constant dense<0> : vector<2xi32>
  %v = vector.mask %all {
    vector.gather %odd[%c0] [%at], %all, %zeros : tensor<3xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}

func.func private @opaque(%t: tensor<6xi32>) -> tensor<3xi32> attributes {no_inline} {
  %odd = tensor.extract_slice %t[0] [3] [2] : tensor<6xi32> to tensor<3xi32>
  return %odd : tensor<3xi32>
}
