// RUN: braid-run %s --shared-libs=%library | FileCheck %s

// The C library and upstream's runner utilities need no flag.
func.func private @abs(i32) -> i32
func.func private @rtclock() -> f64
func.func private @printMemrefF32(memref<*xf32>)

// Both are in Library.cpp, and the second in libm too.
func.func private @triple(i32) -> i32
func.func private @gamma(i32) -> i32

llvm.func @construct() {
  vector.print str "constructed\n"
  llvm.return
}
llvm.mlir.global_ctors ctors = [@construct], priorities = [0 : i32], data = [#llvm.zero]

// CHECK: constructed
func.func @main() -> (i32, i32, i1) {
  // CHECK-NEXT: Unranked Memref {{.*}} sizes = [2]
  // CHECK-NEXT: [1.5,  1.5]
  %value = arith.constant 1.5 : f32
  %buffer = memref.alloca() : memref<2xf32>
  linalg.fill ins(%value : f32) outs(%buffer : memref<2xf32>)
  %unranked = memref.cast %buffer : memref<2xf32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()

  // CHECK-NEXT: 12
  // CHECK-NEXT: 13
  // CHECK-NEXT: true
  %negative = arith.constant -4 : i32
  %positive = call @abs(%negative) : (i32) -> i32
  %tripled = call @triple(%positive) : (i32) -> i32
  %next = call @gamma(%tripled) : (i32) -> i32
  %zero = arith.constant 0.0 : f64
  %now = call @rtclock() : () -> f64
  %ticks = arith.cmpf ogt, %now, %zero : f64
  return %tripled, %next, %ticks : i32, i32, i1
}
