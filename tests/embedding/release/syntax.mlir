// RUN: tally-parse %s | FileCheck %s

// CHECK: tally.scan %arg0 into %arg1 : (memref<8xi32>, memref<8xi32>) -> ()
func.func @scan(%in: memref<8xi32>, %out: memref<8xi32>) {
  tally.scan %in into %out : (memref<8xi32>, memref<8xi32>) -> ()
  return
}
