// Any function-like op takes part, and can be the anchor.

// RUN: braid-opt %s --braid-bufferize | FileCheck %s --check-prefix=MODULE
// RUN: braid-opt %s --braid-bufferize='writable-arguments results-may-alias' | FileCheck %s --check-prefix=WRITES
// RUN: braid-opt %s --pass-pipeline='builtin.module(ml_program.func(braid-bufferize))' | FileCheck %s --check-prefix=BODY

// MODULE:      ml_program.func @set(%arg0: memref<4xi32>, {{.*}}) -> memref<4xi32>
// MODULE-NEXT:   %[[COPY:.*]] = memref.alloc
// MODULE:        ml_program.return %[[COPY]]
// WRITES:      ml_program.func
// WRITES-NEXT:   memref.store
// WRITES-NEXT:   ml_program.return %arg0
// BODY:        ml_program.func @set(%arg0: tensor<4xi32>, {{.*}}) -> tensor<4xi32>
// BODY:          memref.store
ml_program.func @set(%t: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xi32>
  ml_program.return %r : tensor<4xi32>
}
