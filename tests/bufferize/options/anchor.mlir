// On a function, the pass changes nothing outside the body. A run on the module finishes the job.

// RUN: braid-opt %s --pass-pipeline='builtin.module(func.func(braid-bufferize{frees=false}))' -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=memref.global
// RUN: braid-run %t --arg=5 --stats 2>&1 | FileCheck %s --check-prefix=OUT
// RUN: braid-opt %s --braid-bufferize='bufferize-function-boundaries=false frees=false' -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=BODIES
// RUN: braid-run %t --arg=5 --stats 2>&1 | FileCheck %s --check-prefix=OUT

// OUT-DAG: dense<[5, 2, 3, 4]>
// OUT-DAG: allocations: [[N:[0-9]+]]
// OUT-DAG: frees: [[N]]{{$}}

!T = tensor<4xi32>

// CHECK-LABEL: func.func private @set(%arg0: tensor<4xi32>, %arg1: i32) -> tensor<4xi32>
// CHECK:         bufferization.to_buffer %arg0 read_only
// CHECK:         memref.store
// CHECK-NEXT:    %[[R:.*]] = bufferization.to_tensor
// CHECK-NEXT:    return %[[R]]
// BODIES: memref.global
// BODIES: func.func private @set(%arg0: tensor<4xi32>, %arg1: i32) -> tensor<4xi32>
func.func private @set(%t: !T, %x: i32) -> !T {
  %c0 = arith.constant 0 : index
  %r = tensor.insert %x into %t[%c0] : !T
  return %r : !T
}

// CHECK-LABEL: func.func @main(
// CHECK-NEXT:    %[[K:.*]] = arith.constant dense<[1, 2, 3, 4]>
// CHECK-NEXT:    %[[R:.*]] = call @set(%[[K]], %arg0)
// CHECK-NEXT:    return %[[R]]
func.func @main(%x: i32) -> !T {
  %k = arith.constant dense<[1, 2, 3, 4]> : !T
  %r = call @set(%k, %x) : (!T, i32) -> !T
  return %r : !T
}
