// RUN: tally-opt %s --braid-inline --braid-bufferize=strict-loops | FileCheck %s --implicit-check-not=tally.apply
// RUN: tally-opt %s --braid-bufferize=strict-loops | FileCheck %s --check-prefix=CALLED

func.func private @step(%t: tensor<8xi32>) -> tensor<8xi32> {
  %empty = tensor.empty() : tensor<8xi32>
  %sums = tally.scan %t into %empty : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>
  return %sums : tensor<8xi32>
}

// CHECK:      scf.for {{.*}} iter_args(%[[OLD:.*]] = %arg0, %[[HOME:.*]] = %{{.*}}, %[[NEW:.*]] = %{{.*}})
// CHECK-NEXT:   tally.scan %[[OLD]] into %[[NEW]] : (memref<8xi32>, memref<8xi32>)
// CHECK-NEXT:   scf.yield %[[NEW]], %[[NEW]], %[[HOME]]

// Left standing, the call is lent the buffer to write.
// CALLED:      scf.for
// CALLED-NEXT:   tally.apply @step(%{{.*}}, %{{.*}}) : (memref<8xi32>, memref<8xi32>)
func.func @repeat(%start: tensor<8xi32>, %from: index, %to: index, %by: index) -> tensor<8xi32> {
  %r = scf.for %i = %from to %to step %by iter_args(%t = %start) -> tensor<8xi32> {
    %next = tally.apply @step(%t) : (tensor<8xi32>) -> tensor<8xi32>
    scf.yield %next : tensor<8xi32>
  }
  return %r : tensor<8xi32>
}
