// Results worked out without the model of the random tests, and the syntax of each op.
// RUN: braid-opt %s --verify-roundtrip | braid-run - | FileCheck %s --match-full-lines

!m = tensor<2x3xi32>
!v = tensor<?xi32>
!f = tensor<?xf32>

func.func @main() -> (!m, !m, !v, !m, !m, tensor<2x2xi32>, tensor<3x3xi32>, !f, !f, !f, !f) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !m
  %v = arith.constant dense<[1, -1]> : tensor<2xi32>
  %mask = arith.constant dense<[[false, true, true], [true, false, false]]> : tensor<2x3xi1>

  // CHECK: dense<{{\[}}[3, 1, 2], [6, 4, 5]]> : tensor<2x3xi32>
  %0 = braid.cshift %a by %c2 dim 1 : (!m, index) -> !m
  // CHECK-NEXT: dense<{{\[}}[2, 3, 9], [9, 4, 5]]> : tensor<2x3xi32>
  %1 = braid.eoshift %a by %v boundary %nine dim 1 : (!m, tensor<2xi32>, i32) -> !m
  // CHECK-NEXT: dense<[2, 3, 4]> : tensor<3xi32>
  %2 = braid.pack %a mask %mask : (!m, tensor<2x3xi1>) -> !v
  // CHECK-NEXT: dense<{{\[}}[9, 2, 3], [4, 9, 9]]> : tensor<2x3xi32>
  %3 = braid.unpack %2 mask %mask field %nine : (!v, tensor<2x3xi1>, i32) -> !m
  // CHECK-NEXT: dense<{{\[}}[2, 4, -1], [3, 1, 1]]> : tensor<2x3xi32>
  %4 = braid.reshape %2 to [%c2, 3] pad %v order [1, 0] : (!v, index, tensor<2xi32>) -> !m
  // CHECK-NEXT: dense<{{\[}}[1, 1], [-1, -1]]> : tensor<2x2xi32>
  %5 = braid.spread %v copies %c2 dim 1 : (tensor<2xi32>, index) -> tensor<2x2xi32>
  // CHECK-NEXT: dense<{{\[}}[17, 22, 27], [22, 29, 36], [27, 36, 45]]> : tensor<3x3xi32>
  %t = braid.transpose %a : (!m) -> tensor<3x2xi32>
  %6 = braid.matmul %t, %a : (tensor<3x2xi32>, !m) -> tensor<3x3xi32>
  // CHECK-NEXT: dense<[1.0, 0.0, 0.0]> : tensor<3xf32>
  %7 = braid.bessel_jn %zero from %c0 to %c2 : (f32, index, index) -> !f
  // CHECK-NEXT: dense<[-inf, -inf, -inf]> : tensor<3xf32>
  %8 = braid.bessel_yn %zero from %c0 to %c2 : (f32, index, index) -> !f
  // CHECK-NEXT: dense<[0.76519{{[0-9]*}}, 0.44005{{[0-9]*}}, 0.11490{{[0-9]*}}]> : tensor<3xf32>
  %9 = braid.bessel_jn %one from %c0 to %c2 : (f32, index, index) -> !f
  // CHECK-NEXT: dense<[0.08825{{[0-9]*}}, -0.78121{{[0-9]*}}, -1.65068{{[0-9]*}}]> : tensor<3xf32>
  %10 = braid.bessel_yn %one from %c0 to %c2 : (f32, index, index) -> !f
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10
      : !m, !m, !v, !m, !m, tensor<2x2xi32>, tensor<3x3xi32>, !f, !f, !f, !f
}
