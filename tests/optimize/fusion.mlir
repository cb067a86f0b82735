// RUN: braid-opt %s --braid-optimize=remarks -o %t 2>&1 | grep fused | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s < %t
// RUN: same-output %s --entry=into_reduction --arg='dense<0.5>' | FileCheck %s --check-prefix=SUM
// RUN: same-output %s --entry=through_views --arg='dense<3.0>' | FileCheck %s --check-prefix=VIEWS
// RUN: same-output %s --entry=costly --arg='dense<0.0>' --arg='dense<1.0>' | FileCheck %s --check-prefix=COSTLY
// RUN: same-output %s --entry=updated --arg=3 | FileCheck %s --check-prefix=UPDATED
// RUN: braid-run %s --entry=updated --arg=3 --stats 2>&1 | FileCheck %s --check-prefix=COUNTS

!M = tensor<20x20xf32>
!V = tensor<20xf32>

// CHECK-LABEL: @into_reduction
// CHECK: linalg.generic
// CHECK-SAME: ins(%arg0 :
// CHECK: arith.mulf
// CHECK-NEXT: arith.addf
// CHECK-NOT: linalg.{{generic|reduce}}
// SUM: dense<[5.0, 5.0,
// WHY-DAG: fusion.mlir:[[@LINE+2]]:{{.*}} fused into its readers
func.func @into_reduction(%m: !M) -> !V {
  %squares = arith.mulf %m, %m : !M
  %zeros = arith.constant dense<0.0> : !V
  %sums = linalg.reduce {arith.addf} ins(%squares : !M) outs(%zeros : !V) dimensions = [1]
  return %sums : !V
}

// CHECK-LABEL: @through_views
// CHECK-NOT: tensor.pad
// CHECK-COUNT-1: linalg.generic
// CHECK-NOT: {{linalg.generic|linalg.transpose|tensor.pad}}
// VIEWS: dense<[-1.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, -1.0]>
func.func @through_views(%m: !M) -> tensor<11xf32> {
  %empty = tensor.empty() : !M
  %squares = linalg.square ins(%m : !M) outs(%empty : !M) -> !M
  %turned = linalg.transpose ins(%squares : !M) outs(%empty : !M) permutation = [1, 0]
  %negated = linalg.negf ins(%turned : !M) outs(%empty : !M) -> !M
  %row = tensor.extract_slice %negated[3, 1] [1, 9] [1, 2] : !M to tensor<9xf32>
  %one = arith.constant 1.0 : f32
  %padded = tensor.pad %row low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<9xf32> to tensor<11xf32>
  %out = tensor.empty() : tensor<11xf32>
  %r = linalg.negf ins(%padded : tensor<11xf32>) outs(%out : tensor<11xf32>) -> tensor<11xf32>
  return %r : tensor<11xf32>
}

// CHECK-LABEL: @costly
// CHECK: math.cos
// CHECK: linalg.matvec
// COSTLY: dense<[20.0, 20.0,
// WHY-DAG: fusion.mlir:[[@LINE+2]]:{{.*}} not fused: computing it again for each read costs more
func.func @costly(%v: !V, %m: !M) -> !V {
  %cosines = math.cos %v : !V
  %zeros = arith.constant dense<0.0> : !V
  %r = linalg.matvec ins(%m, %cosines : !M, !V) outs(%zeros : !V) -> !V
  return %r : !V
}

// Fused into one op, the stencil would need a temporary and a copy from it.
// UPDATED: 25.0
// COUNTS: copies: 0
// WHY-DAG: fusion.mlir:[[@LINE+12]]:{{.*}} not fused: an operand is updated in place
func.func @updated(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %empty = tensor.empty() : !V
  %ones = linalg.fill ins(%one : f32) outs(%empty : !V) -> !V
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%u = %ones) -> !V {
    %left = tensor.extract_slice %u[0] [18] [1] : !V to tensor<18xf32>
    %middle = tensor.extract_slice %u[1] [18] [1] : !V to tensor<18xf32>
    %right = tensor.extract_slice %u[2] [18] [1] : !V to tensor<18xf32>
    %e = tensor.empty() : tensor<18xf32>
    %around = linalg.add ins(%left, %right : tensor<18xf32>, tensor<18xf32>) outs(%e : tensor<18xf32>) -> tensor<18xf32>
    %new = linalg.add ins(%middle, %around : tensor<18xf32>, tensor<18xf32>) outs(%e : tensor<18xf32>) -> tensor<18xf32>
    %next = tensor.insert_slice %new into %u[1] [18] [1] : tensor<18xf32> into !V
    scf.yield %next : !V
  }
  %c2 = arith.constant 2 : index
  %r = tensor.extract %last[%c2] : !V
  return %r : f32
}

// The reduction keeps its extent although no operand is left that has it.
// RUN: same-output %s --entry=no_operand --arg=1000 | FileCheck %s --check-prefix=IOTA
// IOTA: 499500
func.func @no_operand(%n: index) -> i64 {
  %empty = tensor.empty(%n) : tensor<?xi64>
  %iota = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<?xi64>) {
  ^bb0(%unused: i64):
    %i = linalg.index 0 : index
    %x = arith.index_cast %i : index to i64
    linalg.yield %x : i64
  } -> tensor<?xi64>
  %zero = arith.constant dense<0> : tensor<i64>
  %sum = linalg.reduce {arith.addi} ins(%iota : tensor<?xi64>) outs(%zero : tensor<i64>) dimensions = [0]
  %r = tensor.extract %sum[] : tensor<i64>
  return %r : i64
}

// Upstream folds `(a - b) + b` to `a`, once fusion has put the two together.
// RUN: same-output %s --entry=complex_sum --arg='dense<(1.0, 1.0)>' --arg='dense<(1.0e30, 0.5)>' \
// RUN:   | FileCheck %s --check-prefix=COMPLEX
// COMPLEX: dense<[(0.0, 1.0), (0.0, 1.0),
!C = tensor<9xcomplex<f32>>
func.func @complex_sum(%a: !C, %b: !C) -> !C {
  %empty = tensor.empty() : !C
  %less = linalg.sub ins(%a, %b : !C, !C) outs(%empty : !C) -> !C
  %r = linalg.add ins(%less, %b : !C, !C) outs(%empty : !C) -> !C
  return %r : !C
}
