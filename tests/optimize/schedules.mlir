// RUN: braid-opt %s --braid-optimize='remarks vector-bits=256' -o %t 2>&1 | grep scheduled | FileCheck %s
// RUN: braid-opt %s --braid-pipeline='optimize remarks fast-math parallel vector-bits=512' -o %t 2>&1 \
// RUN:   | grep scheduled | FileCheck %s --check-prefix=FAST
// RUN: same-output %s --entry=product --arg='dense<0.1>' --arg='dense<0.3>' | FileCheck %s --check-prefix=PRODUCT

// RUN: not braid-opt %s --braid-optimize=vector-bits=100 2>&1 | FileCheck %s --check-prefix=BITS
// BITS: error: vector-bits must be 128, 256, 512 or 0, but is 100
// RUN: not braid-opt %s --braid-pipeline=fast-math 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: fast-math, parallel and vector-bits need the option optimize

// CHECK: vectors of 8 along d1; d0 unrolled {{.*}} in blocks of {{.*}}; panels copied to the stack{{$}}
// FAST: vectors of 16 along d1; {{.*}}; panels copied to the stack; d0 on threads
// PRODUCT: 59.99918
func.func @product(%a: tensor<70x2000xf32>, %b: tensor<2000x150xf32>) -> f32 {
  %zeros = arith.constant dense<0.0> : tensor<70x150xf32>
  %c = linalg.matmul ins(%a, %b : tensor<70x2000xf32>, tensor<2000x150xf32>)
      outs(%zeros : tensor<70x150xf32>) -> tensor<70x150xf32>
  %i = arith.constant 69 : index
  %j = arith.constant 149 : index
  %r = tensor.extract %c[%i, %j] : tensor<70x150xf32>
  return %r : f32
}

// Only fast math may add floats in another order.
// CHECK-NEXT: scheduled with no vectors
// FAST-NEXT: vectors of 16 along d0, a reduction
func.func @dot(%a: tensor<1000xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%a, %a : tensor<1000xf32>, tensor<1000xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// The rows of a large reduction are reduced first, and may then use threads.
// RUN: same-output %s --entry=total --arg='dense<3>' --arg='dense<1>' | FileCheck %s --check-prefix=TOTAL
// TOTAL: dense<750001>
// CHECK: vectors of 8 along d1, a reduction
// CHECK-NEXT: vectors of 8 along d0, a reduction
// FAST: vectors of 16 along d1, a reduction{{.*}}; d0 on threads
func.func @total(%a: tensor<500x500xi32>, %sum: tensor<i32>) -> tensor<i32> {
  %r = linalg.reduce {arith.addi} ins(%a : tensor<500x500xi32>) outs(%sum : tensor<i32>) dimensions = [0, 1]
  return %r : tensor<i32>
}

// CHECK-NEXT: not scheduled: it has a type
func.func @wide(%a: tensor<100xi128>) -> tensor<100xi128> {
  %r = arith.addi %a, %a : tensor<100xi128>
  return %r : tensor<100xi128>
}
