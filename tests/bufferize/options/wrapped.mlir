// A tensor that goes into a value of another type keeps its buffer.

// RUN: braid-opt %s --allow-unregistered-dialect --braid-bufferize='allow-unknown-ops frees=false' \
// RUN:   --reconcile-unrealized-casts --canonicalize --braid-bufferize \
// RUN:   | braid-run - --no-pipeline --arg=1 --arg=2 --arg=3 | FileCheck %s --match-full-lines

// CHECK:      1
// CHECK-NEXT: 2

!T = tensor<4xi32>

func.func @main(%x: i32, %y: i32, %i: index) -> (i32, i32) {
  %a = tensor.splat %x : !T
  %wrapped = builtin.unrealized_conversion_cast %a : !T to !app.value
  %b = tensor.splat %y : !T
  %second = tensor.extract %b[%i] : !T
  %back = builtin.unrealized_conversion_cast %wrapped : !app.value to !T
  %first = tensor.extract %back[%i] : !T
  return %first, %second : i32, i32
}
