// RUN: braid-opt %s --braid-to-llvm | FileCheck %s --check-prefix=IR --implicit-check-not=alloc
// IR: llvm.intr.exp

// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s --no-pipeline >> %t

// Without the greatest element taken off, the powers would overflow.
// RUN: %{run} --entry=in_place --arg='dense<[[1000.0, 1000.0], [0xFF800000, -1000.0]]> : tensor<2x2xf32>'
// CHECK: dense<{{\[}}[0.5, 0.5], [0.0, 1.0]]> : tensor<2x2xf32>
func.func @in_place(%m: memref<?x?xf32>) -> memref<?x?xf32> {
  linalg.softmax dimension(1) ins(%m : memref<?x?xf32>) outs(%m : memref<?x?xf32>)
  return %m : memref<?x?xf32>
}

// The first column holds 0 and ln 3.
// RUN: %{run} --entry=columns --arg='dense<[[0.0, 9.0, 5.0], [1.0986122886681098, 9.0, 5.0]]>' --arg='dense<7.0>'
// CHECK-NEXT: dense<{{\[}}[7.0, 0.2{{(5|49999[0-9]*|50000[0-9]*)}}, 0.5], [7.0, 0.7{{(5|49999[0-9]*|50000[0-9]*)}}, 0.5]]> : tensor<2x3xf64>
!even = memref<2x2xf64, strided<[3, 2]>>
!right = memref<2x2xf64, strided<[3, 1], offset: 1>>
func.func @columns(%from: memref<2x3xf64>, %to: memref<2x3xf64>) -> memref<2x3xf64> {
  %a = memref.subview %from[0, 0] [2, 2] [1, 2] : memref<2x3xf64> to !even
  %b = memref.subview %to[0, 1] [2, 2] [1, 1] : memref<2x3xf64> to !right
  linalg.softmax dimension(0) ins(%a : !even) outs(%b : !right)
  return %to : memref<2x3xf64>
}

// A sum in bf16 would stop at 256.
// RUN: %{run} --entry=long_row --arg='dense<3.0>'
// CHECK-NEXT: 0.0009765625
func.func @long_row(%m: memref<1024xbf16>) -> f32 {
  linalg.softmax dimension(0) ins(%m : memref<1024xbf16>) outs(%m : memref<1024xbf16>)
  %c5 = arith.constant 5 : index
  %x = memref.load %m[%c5] : memref<1024xbf16>
  %r = arith.extf %x : bf16 to f32
  return %r : f32
}

// RUN: FileCheck %s --match-full-lines < %t
