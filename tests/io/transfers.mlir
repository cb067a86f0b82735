// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: echo 1 -128 255 -32768 7 -9 0.5 1.5 0.1 1e-300 1 2 3 4 | braid-run %s > out
// RUN: FileCheck %s --match-full-lines < out
// RUN: braid-opt %s --one-shot-bufferize | FileCheck %s --check-prefix=STOCK

// STOCK: braid.read (%{{.*}} : memref<2x2xi16{{.*}}>)

func.func @main() {
  // CHECK: 1 -128 255 -32768 7 -9 0.5 1.5 0.1 1e-300
  %v:10 = braid.read (i1, i8, ui8, i16, i32, index, f16, bf16, f32, f64)
  braid.write (%v#0 : i1, %v#1 : i8, %v#2 : ui8, %v#3 : i16, %v#4 : i32,
               %v#5 : index, %v#6 : f16, %v#7 : bf16, %v#8 : f32, %v#9 : f64)

  // A strided slice is filled where it lies.
  // CHECK-NEXT: 7
  // CHECK-NEXT: 0 1 0 2
  // CHECK-NEXT: 0 0 0 0
  // CHECK-NEXT: 0 3 0 4
  // CHECK-NEXT: 7
  %zeros = arith.constant dense<0> : tensor<3x4xi16>
  %part = tensor.extract_slice %zeros[0, 1] [2, 2] [2, 2] : tensor<3x4xi16> to tensor<2x2xi16>
  %filled = braid.read (%part : tensor<2x2xi16>)
  %whole = tensor.insert_slice %filled into %zeros[0, 1] [2, 2] [2, 2]
      : tensor<2x2xi16> into tensor<3x4xi16>
  braid.write (%v#4 : i32, %whole : tensor<3x4xi16>, %v#4 : i32)

  // What was not read keeps its value, or is zero, and the constant is intact.
  // CHECK-NEXT: -1 1 2 3 4 9 9 0 9 9 9 9 9 9
  braid.write to "numbers" (%filled : tensor<2x2xi16>)
  %nines = arith.constant dense<9.0> : tensor<6xf32>
  %status, %some, %none = braid.read status from "numbers" (%nines : tensor<6xf32>, i64)
  braid.write (%status : i32, %some : tensor<6xf32>, %none : i64, %nines : tensor<6xf32>)

  // Empty arrays take nothing, and one tensor can be two destinations.
  // CHECK-NEXT: 1 2
  %empty = tensor.empty() : tensor<4x0xi8>
  %cell = tensor.empty() : tensor<i8>
  %r:3 = braid.read from "numbers" rewind (%empty : tensor<4x0xi8>, %cell : tensor<i8>, %cell : tensor<i8>)
  braid.write (%r#0 : tensor<4x0xi8>, %r#1 : tensor<i8>, %r#2 : tensor<i8>)

  // An implied loop in a task stops at the end of the file.
  // CHECK-NEXT: -1 7
  %done = braid.execute {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %many = arith.constant 2000000000 : i32
    %ended, %total = braid.guard -> i32 {
      %all = scf.for %i = %zero to %many step %one iter_args(%sum = %zero) -> i32 : i32 {
        %s, %x = braid.read status from "numbers" (i32)
        braid.check %s else %sum : i32
        %next = arith.addi %sum, %x : i32
        scf.yield %next : i32
      }
      braid.yield %all : i32
    }
    braid.write (%ended : i32, %total : i32)
    braid.yield
  }
  braid.await %done : !braid.token
  return
}
