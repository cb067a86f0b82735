// A pass that sees one function cannot know that no caller supplies the destination.

// RUN: braid-opt %s --pass-pipeline='builtin.module(func.func(braid-canonicalize,braid-cse))' | FileCheck %s
// RUN: braid-opt %s --braid-inline=default-pipeline=braid-cse | FileCheck %s

// CHECK: func.func private @put(%[[NEW:.*]]: tensor<4xf32>, %[[OUT:.*]]: tensor<4xf32>)
// CHECK-NEXT: bufferization.materialize_in_destination %[[NEW]] in %[[OUT]]
func.func private @put(%new: tensor<4xf32>, %out: tensor<4xf32>) attributes {no_inline} {
  %u = bufferization.materialize_in_destination %new in %out : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @store(%new: tensor<4xf32>, %out: tensor<4xf32> {bufferization.writable = true}) {
  call @put(%new, %out) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}
