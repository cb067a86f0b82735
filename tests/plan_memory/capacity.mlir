// RUN: braid-opt %s --braid-plan-memory=capacity=192 | FileCheck %s
// RUN: braid-opt %s --braid-plan-memory=capacity=191 --verify-diagnostics

// CHECK: memref.alloc() {{.*}} : memref<192xi8>
// expected-error @below {{the arena does not fit in 191 bytes: the best packing found takes 192, and 192 are alive at once}}
func.func @f(%x: i8) {
  %early = memref.alloc() : memref<160xi8>
  linalg.fill ins(%x : i8) outs(%early : memref<160xi8>)
  // expected-note @below {{64 bytes are alive at the peak}}
  %a = memref.alloc() : memref<64xi8>
  linalg.fill ins(%x : i8) outs(%a : memref<64xi8>)
  // expected-note @below {{128 bytes are alive at the peak}}
  %b = memref.alloc() : memref<2x64xi8>
  linalg.broadcast ins(%a : memref<64xi8>) outs(%b : memref<2x64xi8>) dimensions = [0]
  return
}
