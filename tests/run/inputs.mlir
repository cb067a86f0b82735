// Standard input, bytecode, and a path as the user of `bazel run` meant it.
// RUN: braid-run - < %s | FileCheck %s
// RUN: braid-opt %s --emit-bytecode | braid-run - | FileCheck %s
// RUN: env BUILD_WORKING_DIRECTORY=%S braid-run inputs.mlir | FileCheck %s

// What the program prints comes before what it returns.
// CHECK: printed
// CHECK-NEXT: 3
braid.func @main() -> i32 {
  vector.print str "printed\n"
  %three = arith.constant 3 : i32
  braid.return %three : i32
}
