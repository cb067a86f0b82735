// RUN: braid-opt %s | braid-opt | FileCheck %s
// RUN: braid-opt %s --mlir-print-op-generic | braid-opt | FileCheck %s
// RUN: braid-opt %s --emit-bytecode | braid-opt | FileCheck %s

// CHECK-LABEL: @guards
func.func @guards(%s: i32, %t: tensor<4xf32>) {
  // CHECK-NEXT: = braid.guard {
  // CHECK-NEXT: braid.check %arg0 {tag}
  // CHECK-NEXT: } attributes {tag}
  %a = braid.guard {
    braid.check %s {tag}
  } attributes {tag}
  // CHECK-NEXT: = braid.guard -> tensor<4xf32>, i32 {
  // CHECK-NEXT: braid.check %arg0 else %arg1, %arg0 : tensor<4xf32>, i32
  %b:3 = braid.guard -> tensor<4xf32>, i32 {
    braid.check %s else %t, %s : tensor<4xf32>, i32
    braid.yield %t, %s : tensor<4xf32>, i32
  }
  return
}

// CHECK-LABEL: @transfers
func.func @transfers(%t: tensor<?xi8>, %m: memref<2xf32>, %x: f64) {
  // CHECK-NEXT: braid.read ()
  braid.read ()
  // CHECK-NEXT: = braid.read (i32, %arg1 : memref<2xf32>, %arg0 : tensor<?xi8>, f64) {tag}
  %a:3 = braid.read (i32, %m : memref<2xf32>, %t : tensor<?xi8>, f64) {tag}
  // CHECK-NEXT: = braid.read status report from "a \22b\22" rewind (index)
  %b:2 = braid.read status report from "a \"b\"" rewind (index)
  // CHECK-NEXT: braid.write (%arg2 : f64, %arg0 : tensor<?xi8>) {tag}
  braid.write (%x : f64, %t : tensor<?xi8>) {tag}
  // CHECK-NEXT: = braid.write status to stderr (%arg1 : memref<2xf32>)
  %c = braid.write status to stderr (%m : memref<2xf32>)
  // CHECK-NEXT: braid.write to "stderr" rewind ()
  braid.write to "stderr" rewind ()
  return
}
