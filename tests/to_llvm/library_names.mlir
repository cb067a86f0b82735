// A program may declare functions of the C library, and give their names to private ones.

// RUN: split-file %s %t
// RUN: braid-run %t/declared.mlir --no-pipeline | FileCheck %s
// RUN: braid-run %t/private.mlir --no-pipeline --arg=0.0 | FileCheck %s --check-prefix=OWN --match-full-lines
// RUN: not braid-run %t/public.mlir --no-pipeline 2>&1 | FileCheck %s --check-prefix=CLASH

//--- declared.mlir
func.func private @malloc(i64) -> !llvm.ptr
func.func private @free(!llvm.ptr)

// CHECK: 8
func.func @main() {
  %size = arith.constant 8 : i64
  %pointer = call @malloc(%size) : (i64) -> !llvm.ptr
  %buffer = memref.alloc() : memref<i64>
  llvm.store %size, %pointer : i64, !llvm.ptr
  %first = llvm.load %pointer : !llvm.ptr -> i64
  memref.store %first, %buffer[] : memref<i64>
  %second = memref.load %buffer[] : memref<i64>
  vector.print %second : i64
  memref.dealloc %buffer : memref<i64>
  call @free(%pointer) : (!llvm.ptr) -> ()
  return
}

//--- private.mlir
func.func private @free(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %y = arith.addf %x, %one : f64
  return %y : f64
}

func.func private @erfc(%x: f64) -> f64 {
  %y = math.erfc %x : f64
  %z = call @free(%y) : (f64) -> f64
  return %z : f64
}

// OWN:      2
// OWN-NEXT: 1
func.func @main(%zero: f64) {
  %buffer = memref.alloc() : memref<f64>
  %own = call @erfc(%zero) : (f64) -> f64
  memref.store %own, %buffer[] : memref<f64>
  %stored = memref.load %buffer[] : memref<f64>
  vector.print %stored : f64
  %library = math.erfc %zero : f64
  vector.print %library : f64
  memref.dealloc %buffer : memref<f64>
  return
}

//--- public.mlir
// CLASH: public.mlir:2:1: error: redefinition of reserved function 'free'
func.func @free(%x: i64) -> i64 {
  return %x : i64
}

func.func @main() {
  %buffer = memref.alloc() : memref<i64>
  memref.dealloc %buffer : memref<i64>
  return
}
