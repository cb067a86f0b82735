// RUN: braid-opt %s --braid-bufferize | FileCheck %s

// Equal constants share a global, and a name that is taken stays its owner's.
// CHECK-DAG: memref.global "private" constant @[[A:.*]] : memref<2xi32> = dense<[1, 2]> {alignment = 64 : i64}
// CHECK-DAG: memref.global "private" constant @[[B:.*]] : memref<2xi32> = dense<[3, 4]> {alignment = 64 : i64}
// CHECK:     memref.global @__constant_2xi32 : memref<2xi32> = dense<7>
memref.global @__constant_2xi32 : memref<2xi32> = dense<7>

func.func private @use(tensor<2xi32>)

// CHECK:      memref.get_global @[[A]] :
// CHECK-NEXT: memref.get_global @[[B]] :
// CHECK-NEXT: memref.get_global @[[A]] :
func.func @f() {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[3, 4]> : tensor<2xi32>
  %c = arith.constant dense<[1, 2]> : tensor<2xi32>
  call @use(%a) : (tensor<2xi32>) -> ()
  call @use(%b) : (tensor<2xi32>) -> ()
  call @use(%c) : (tensor<2xi32>) -> ()
  return
}
