// RUN: capi_test 'builtin.module(braid-pipeline{strict-loops})' %s | FileCheck %s --implicit-check-not=tensor

// One pass by its name.
// RUN: capi_test 'builtin.module(braid-inline)' %s | FileCheck %s --check-prefix=INLINED

// RUN: not capi_test 'builtin.module(braid-pipeline{no-such-option})' %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: no such option no-such-option

braid.func private @step(%t: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %next = braid.cshift %t by %c1 dim 0 : (tensor<8xf32>, index) -> tensor<8xf32>
  braid.return %next : tensor<8xf32>
}

// The task and the shift bufferize through external models.
// CHECK-LABEL: func.func @rotate(
// CHECK:         async.execute -> !async.value<memref<8xf32>>
// CHECK:           scf.for
// CHECK-NEXT:        braid.cshift %{{.*}} into %[[NEW:.*]] : (memref<8xf32>, index, memref<8xf32>)
// CHECK-NEXT:        scf.yield %[[NEW]],

// INLINED-NOT:  @step
// INLINED:      scf.for
// INLINED-NEXT:   braid.cshift {{.*}} -> tensor<8xf32>
func.func @rotate(%start: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done, %value = async.execute -> !async.value<tensor<8xf32>> {
    %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
      %next = braid.call @step(%t) : (tensor<8xf32>) -> tensor<8xf32>
      scf.yield %next : tensor<8xf32>
    }
    async.yield %last : tensor<8xf32>
  }
  %result = async.await %value : !async.value<tensor<8xf32>>
  return %result : tensor<8xf32>
}
