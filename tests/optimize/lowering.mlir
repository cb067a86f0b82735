// RUN: braid-opt %s --braid-to-llvm --verify-diagnostics | FileCheck %s

// The two ops share a function, although their buffers start at other offsets.
// CHECK-LABEL: @equal
// CHECK: llvm.call @[[KERNEL:braid.kernel[.0-9]*]](
// CHECK: llvm.call @[[KERNEL]](
// CHECK: llvm.func @[[KERNEL]](
// CHECK: llvm.fneg {{.*}} : vector<8xf32>
// CHECK-NOT: llvm.func @braid.kernel
!Late = memref<64xf32, strided<[1], offset: 7>>
#eights = {order = array<i64: 0>, unroll = array<i64: 1>, vector = 0, width = 8}
func.func @equal(%a: memref<64xf32>, %b: memref<64xf32>, %c: !Late) {
  linalg.negf {braid.schedule = #eights} ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  linalg.negf {braid.schedule = #eights} ins(%c : !Late) outs(%a : memref<64xf32>)
  return
}

func.func @unsuitable(%a: memref<64xf32>, %b: memref<64xf32>, %sum: memref<f32>) {
  // expected-warning @below {{braid.schedule does not suit this op}}
  linalg.negf {braid.schedule = "fast"} ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  // expected-warning @below {{braid.schedule does not suit this op}}
  linalg.negf {braid.schedule = {order = array<i64: 1>, unroll = array<i64: 1>}}
      ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  // expected-warning @below {{braid.schedule does not suit this op}}
  linalg.negf {braid.schedule = {order = array<i64: 0>, unroll = array<i64: 100000>}}
      ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  // expected-warning @below {{braid.schedule does not suit this op}}
  linalg.dot {braid.schedule = {order = array<i64>, unroll = array<i64: 1>, vector = 0, width = 8}}
      ins(%a, %b : memref<64xf32>, memref<64xf32>) outs(%sum : memref<f32>)
  return
}
