// RUN: braid-opt %s --braid-bufferize | FileCheck %s --check-prefix=PLAIN --implicit-check-not='tensor<'
// RUN: braid-opt %s --braid-bufferize='use-encoding-for-memory-space buffer-alignment=256' -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=SPACE
// RUN: braid-run %t --no-pipeline --arg=7 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s --braid-bufferize='function-boundary-type-conversion=fully-dynamic-layout-map buffer-alignment=0' -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=DYNAMIC --implicit-check-not=alignment
// RUN: braid-run %t --no-pipeline --arg=7 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s --braid-bufferize='dialect-filter={tensor,arith} unknown-type-conversion=identity-layout-map' \
// RUN:   | FileCheck %s --check-prefix=IDENTITY

// These have no effect.
// RUN: braid-opt %s --braid-bufferize -o %t
// RUN: braid-opt %s --braid-bufferize='allow-return-allocs-from-loops analysis-heuristic=top-down check-parallel-regions=false copy-before-write no-analysis-func-filter=set,main' \
// RUN:   | diff - %t

// OUT: 9

!T = tensor<4xi32, 1>

// PLAIN:    func.func @set(%arg0: memref<4xi32>, %arg1: i32) -> memref<4xi32>
// SPACE:    memref.global {{.*}} : memref<4xi32, 1> = dense<[1, 2, 3, 4]> {alignment = 256
// SPACE:    func.func @set(%arg0: memref<4xi32, 1>, %arg1: i32) -> memref<4xi32, 1>
// SPACE:      memref.alloc() {alignment = 256 : i64} : memref<4xi32, 1>
// DYNAMIC:  func.func @set(%arg0: memref<4xi32, strided<[?], offset: ?>>, %arg1: i32) -> memref<4xi32, strided<[?], offset: ?>>
// IDENTITY: bufferization.to_buffer %arg0 read_only : tensor<4xi32, 1 : i64> to memref<4xi32>
func.func @set(%t: !T, %x: i32) -> !T {
  %c0 = arith.constant 0 : index
  %r = tensor.insert %x into %t[%c0] : !T
  return %r : !T
}

func.func @main(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<[1, 2, 3, 4]> : !T
  %t = call @set(%k, %x) : (!T, i32) -> !T
  %a = tensor.extract %t[%c0] : !T
  %b = tensor.extract %t[%c1] : !T
  %r = arith.addi %a, %b : i32
  return %r : i32
}
