// RUN: braid-opt %s | FileCheck %s
// RUN: braid-opt %s --mlir-print-op-generic | braid-opt | FileCheck %s
// RUN: braid-opt %s --emit-bytecode | braid-opt | FileCheck %s
// RUN: braid-opt %s --verify-roundtrip -o %t.ignored

// CHECK: braid.func private @external(i32 {app.unit}) -> (f32 {app.result})
braid.func private @external(i32 {app.unit}) -> (f32 {app.result})

// CHECK-LABEL: braid.func @calls(%arg0: i32) -> f32 attributes {no_inline} {
// CHECK-NEXT:    %0 = braid.call @external(%arg0) {no_inline} : (i32) -> f32
// CHECK-NEXT:    braid.return %0 : f32
braid.func @calls(%x: i32) -> f32 attributes {no_inline} {
  %y = braid.call @external(%x) {no_inline} : (i32) -> f32
  braid.return %y : f32
}

// CHECK-LABEL: @tasks(%arg0: !braid.token, %arg1: !braid.value<f32>)
// CHECK-NEXT:    %token = braid.execute {
// CHECK-NEXT:      braid.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    %[[T:.*]], %value:2 = braid.execute [%arg0, %token] (%arg1 as %arg2: !braid.value<f32>)
// CHECK-SAME:        -> (!braid.value<f32>, !braid.value<!braid.token>) attributes {app.tag = 1 : i64} {
// CHECK-NEXT:      braid.yield %arg2, %token : f32, !braid.token
// CHECK-NEXT:    }
// CHECK-NEXT:    braid.await %[[T]] : !braid.token {app.tag}
// CHECK-NEXT:    %0 = braid.await %value#0 : !braid.value<f32>
braid.func @tasks(%ready: !braid.token, %input: !braid.value<f32>) -> f32 {
  %first = braid.execute {}
  %second, %out:2 = braid.execute [%ready, %first] (%input as %x: !braid.value<f32>)
      -> (!braid.value<f32>, !braid.value<!braid.token>) attributes {app.tag = 1} {
    braid.yield %x, %first : f32, !braid.token
  }
  braid.await %second : !braid.token {app.tag}
  %y = braid.await %out#0 : !braid.value<f32>
  braid.return %y : f32
}

// CHECK-LABEL: @loops
// CHECK-NEXT:    braid.while : () -> () {
// CHECK-NEXT:      braid.condition(%arg0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      braid.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    %0:2 = braid.while (%arg3 = %arg1) : (i32) -> (f32, i32) {
// CHECK-NEXT:      braid.condition(%arg0) {app.tag} %arg2, %arg3 : f32, i32
// CHECK-NEXT:    } do {
// CHECK-NEXT:    ^bb0(%arg3: f32, %arg4: i32):
// CHECK-NEXT:      braid.yield %arg4 : i32
// CHECK-NEXT:    } attributes {app.tag}
braid.func @loops(%more: i1, %i: i32, %f: f32) {
  braid.while : () -> () {
    braid.condition(%more)
  } do {
    braid.yield
  }
  %r:2 = braid.while (%x = %i) : (i32) -> (f32, i32) {
    braid.condition(%more) {app.tag} %f, %x : f32, i32
  } do {
  ^bb0(%y: f32, %x: i32):
    braid.yield %x : i32
  } attributes {app.tag}
  braid.return
}
