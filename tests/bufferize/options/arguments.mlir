// RUN: braid-opt %s --braid-bufferize='writable-arguments results-may-alias' -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=bufferization.writable
// RUN: braid-run %t --no-pipeline --stats 2>&1 | FileCheck %s --check-prefix=OUT
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --check-prefix=OUT
// RUN: braid-opt %s --braid-pipeline='writable-arguments results-may-alias function-boundary-type-conversion=infer-layout-map' -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=INFER
// RUN: braid-run %t --no-pipeline --stats 2>&1 | FileCheck %s --check-prefix=OUT

// OUT-DAG: {{^}}1993{{$}}
// OUT-DAG: allocations: [[N:[0-9]+]]
// OUT-DAG: frees: [[N]]{{$}}

!T = tensor<4xi32>

// CHECK-LABEL: func.func @update(
// CHECK-NEXT:    memref.store
// CHECK-NEXT:    return %arg0
// INFER: func.func @update({{.*}}) -> memref<4xi32, strided<[?], offset: ?>>
func.func @update(%t: !T, %i: index, %x: i32) -> !T {
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

// CHECK-LABEL: func.func @marked(
// CHECK-NEXT:    memref.alloc
// INFER: func.func @marked({{.*}}) -> memref<4xi32> {
func.func @marked(%t: !T {bufferization.writable = false}, %i: index, %x: i32) -> !T {
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

// CHECK-LABEL: func.func @view(
// CHECK-NEXT:    %[[VIEW:.*]] = memref.expand_shape %arg0
// CHECK-NEXT:    return %[[VIEW]]
func.func @view(%t: !T) -> tensor<2x2xi32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : !T into tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// The identity layout has no room for the offset.
// CHECK-LABEL: func.func @slice(
// CHECK:         memref.copy
// INFER-LABEL: func.func @slice(
// INFER-NOT:     memref.copy
// INFER:         return
func.func @slice(%t: !T) -> tensor<2xi32> {
  %r = tensor.extract_slice %t[2] [2] [1] : !T to tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: func.func @cleared_on_one_path(
// CHECK-NOT:     memref.alloc
// CHECK:         return %arg0, %arg0
func.func @cleared_on_one_path(%t: !T, %c: i1, %x: i32, %i: index) -> (!T, !T) {
  %start = scf.if %c -> !T {
    %cleared = linalg.fill ins(%x : i32) outs(%t : !T) -> !T
    scf.yield %cleared : !T
  } else {
    scf.yield %t : !T
  }
  %r = tensor.insert %x into %start[%i] : !T
  return %r, %r : !T, !T
}

// Simplification before the bufferizer keeps the write.
// INFER-LABEL: func.func @materialize(
// INFER:         {{linalg|memref.store}}
// INFER:         return
func.func @materialize(%out: !T, %x: i32) {
  %t = tensor.splat %x : !T
  bufferization.materialize_in_destination %t in %out : (!T, !T) -> !T
  return
}

func.func private @external(!T, !T {bufferization.access = "read"})

// CHECK-LABEL: func.func @lend(
// CHECK:         %[[K:.*]] = memref.get_global
// CHECK:         memref.copy %[[K]], %[[COPY:.*]] :
// CHECK-NEXT:    call @external(%[[COPY]], %[[K]])
func.func @lend() {
  %k = arith.constant dense<[1, 2, 3, 4]> : !T
  call @external(%k, %k) : (!T, !T) -> ()
  return
}

// Callers keep the values that they had, whichever way they call.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %thousand = arith.constant 1000 : i32
  %hundreds = arith.constant 900 : i32
  %tens = arith.constant 90 : i32
  %ones = tensor.splat %one : !T
  %view = call @view(%ones) : (!T) -> tensor<2x2xi32>
  %a = call @update(%ones, %c2, %thousand) : (!T, index, i32) -> !T
  %slice = call @slice(%a) : (!T) -> tensor<2xi32>
  %f = func.constant @update : (!T, index, i32) -> !T
  %b = func.call_indirect %f(%a, %c2, %hundreds) : (!T, index, i32) -> !T
  %c = call @marked(%ones, %c2, %tens) : (!T, index, i32) -> !T
  %x0 = tensor.extract %view[%c1, %c0] : tensor<2x2xi32>
  %x1 = tensor.extract %slice[%c0] : tensor<2xi32>
  %x2 = tensor.extract %b[%c2] : !T
  %x3 = tensor.extract %c[%c2] : !T
  %x4 = tensor.extract %ones[%c2] : !T
  %x5 = tensor.extract %a[%c0] : !T
  %s0 = arith.addi %x0, %x1 : i32
  %s1 = arith.addi %x2, %x3 : i32
  %s2 = arith.addi %x4, %x5 : i32
  %s3 = arith.addi %s0, %s1 : i32
  %s4 = arith.addi %s2, %s3 : i32
  return %s4 : i32
}
