// An insertion of nothing may start at the end, but only if no type shows it.

// RUN: braid-opt %s --braid-canonicalize | FileCheck %s

// CHECK: shared_outs({{.*}}) -> (tensor<?xi32>)
func.func @f(%none: tensor<0xi32>, %part: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %init = tensor.cast %none : tensor<0xi32> to tensor<?xi32>
  %r = scf.forall (%i) in (%n) shared_outs(%out = %init) -> tensor<?xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[0] [%i] [1] : tensor<?xi32> into tensor<?xi32>
    }
  }
  return %r : tensor<?xi32>
}
