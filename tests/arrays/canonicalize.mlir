// RUN: braid-opt %s --resolve-ranked-shaped-type-result-dims --canonicalize --cse | FileCheck %s

!m = tensor<?x?xf32>

// CHECK-LABEL: @transposes
// CHECK-NEXT: %[[R:.*]] = braid.matmul_transpose %arg0, %arg1 {kept}
// CHECK-NEXT: return %arg0, %[[R]]
func.func @transposes(%a: !m, %b: !m) -> (!m, !m) {
  %t = braid.transpose %a : (!m) -> !m
  %back = braid.transpose %t : (!m) -> !m
  %r = braid.matmul %t, %b {kept} : (!m, !m) -> !m
  return %back, %r : !m, !m
}

// CHECK-LABEL: @claimed_size_stays_checked
// CHECK-COUNT-2: braid.transpose
func.func @claimed_size_stays_checked(%a: !m) -> !m {
  %t = braid.transpose %a : (!m) -> tensor<3x?xf32>
  %back = braid.transpose %t : (tensor<3x?xf32>) -> !m
  return %back : !m
}

// CHECK-LABEL: @buffers_stay
// CHECK-COUNT-2: braid.transpose %arg0 into %arg1
func.func @buffers_stay(%a: memref<2x2xf32>, %b: memref<2x2xf32>) {
  braid.transpose %a into %b : (memref<2x2xf32>, memref<2x2xf32>) -> ()
  braid.transpose %a into %b : (memref<2x2xf32>, memref<2x2xf32>) -> ()
  return
}

// CHECK-LABEL: @sizes
// CHECK-DAG: %[[COLUMNS:.*]] = tensor.dim %arg1, %c1
// CHECK-DAG: %[[COPIES:.*]] = arith.maxsi %arg2, %c0
// CHECK-DAG: %[[PACKED:.*]] = braid.pack
// CHECK-DAG: %[[COUNT:.*]] = tensor.dim %[[PACKED]], %c0
// CHECK: return %[[COPIES]], %[[COLUMNS]], %[[COUNT]]
func.func @sizes(%a: !m, %b: !m, %n: index, %mask: i1) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %product = braid.matmul %a, %b : (!m, !m) -> !m
  %spread = braid.spread %product copies %n dim 0 : (!m, index) -> tensor<?x?x?xf32>
  %packed = braid.pack %a mask %mask : (!m, i1) -> tensor<?xf32>
  %0 = tensor.dim %spread, %c0 : tensor<?x?x?xf32>
  %1 = tensor.dim %spread, %c2 : tensor<?x?x?xf32>
  %2 = tensor.dim %packed, %c0 : tensor<?xf32>
  return %0, %1, %2 : index, index, index
}
