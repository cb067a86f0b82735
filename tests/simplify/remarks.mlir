// RUN: braid-opt %s --braid-canonicalize=remarks --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @folder
// CHECK-NEXT: return %arg0
func.func @folder(%x: i32, %i: index) -> i32 {
  %t = tensor.from_elements %x : tensor<i32>
  // expected-remark @below {{applied fold to tensor.extract}}
  %y = tensor.extract %t[] : tensor<i32>
  // Other dialects need no rule.
  %zero = arith.constant 0 : i32
  %z = arith.addi %y, %zero : i32
  return %z : i32
}

// CHECK-LABEL: @pattern
// CHECK-NEXT: return %arg0
func.func @pattern(%x: i32, %y: i32) -> i32 {
  // expected-remark @below {{applied SingleBlockExecuteInliner to scf.execute_region}}
  %r = scf.execute_region -> i32 {
    scf.yield %x : i32
  }
  return %r : i32
}
