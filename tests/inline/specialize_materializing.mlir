// RUN: braid-run %s | FileCheck %s

// A specialized copy would be canonicalized, and lose the write.
// CHECK: 7.0
func.func private @fill(%m: memref<4xf32>, %k: i32, %n: i32) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %v = arith.constant dense<7.0> : tensor<4xf32>
  %r = bufferization.materialize_in_destination %v in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ka = arith.muli %k, %k : i32
  %kb = arith.muli %ka, %k : i32
  %kc = arith.muli %kb, %k : i32
  %kd = arith.muli %kc, %k : i32
  %k2 = arith.muli %kd, %k : i32
  %go = arith.cmpi sgt, %n, %k2 : i32
  scf.if %go {
    %n1 = arith.subi %n, %c1 : i32
    func.call @fill(%m, %k, %n1) : (memref<4xf32>, i32, i32) -> ()
  }
  return
}
func.func @main() -> f32 {
  %m = memref.alloc() : memref<4xf32>
  %i = arith.constant 0 : index
  %z = arith.constant 0.0 : f32
  memref.store %z, %m[%i] : memref<4xf32>
  %k = arith.constant 1 : i32
  %n = arith.constant 3 : i32
  func.call @fill(%m, %k, %n) : (memref<4xf32>, i32, i32) -> ()
  func.call @fill(%m, %k, %n) : (memref<4xf32>, i32, i32) -> ()
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}
