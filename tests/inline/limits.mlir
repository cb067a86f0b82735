// RUN: split-file %s %t

// RUN: braid-opt %t/growth.mlir --braid-inline | FileCheck %s --check-prefix=ALL
// RUN: braid-opt %t/growth.mlir --braid-inline="max-growth=0" | FileCheck %s --check-prefix=ALL
// RUN: braid-opt %t/growth.mlir --braid-inline="max-growth=1 remarks" 2>&1 | FileCheck %s --check-prefix=SPENT
// ALL-NOT: call
// SPENT-DAG: remark: kept call to @leaf (cost 4, allowance 40): the growth budget is spent; raise max-growth
// SPENT-DAG: warning: kept always_inline call to @leaf (cost 4, allowance 40): the growth budget is spent

// RUN: braid-opt %t/depth.mlir --braid-inline="max-depth=2" | FileCheck %s --check-prefix=ALL
// RUN: braid-opt %t/depth.mlir --braid-inline="max-depth=1 remarks" 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: remark: kept call to @inner (cost 2, allowance 40): regions would nest too deeply; raise max-depth

// RUN: braid-opt %t/threshold.mlir --braid-inline="inlining-threshold=200" | FileCheck %s --check-prefix=ALL
// RUN: braid-opt %t/threshold.mlir --braid-inline="inlining-threshold=199 remarks" 2>&1 | FileCheck %s --check-prefix=RATIO
// RUN: braid-opt %t/threshold.mlir --braid-inline="inlining-threshold=0 remarks" 2>&1 | FileCheck %s --check-prefix=RATIO
// RATIO: remark: kept call to @four_ops {{.*}} exceeds inlining-threshold

// Each iteration makes one more call direct.
// RUN: braid-opt %t/iterations.mlir --braid-inline="max-iterations=3" | FileCheck %s --check-prefix=ALL
// RUN: braid-opt %t/iterations.mlir --braid-inline="max-iterations=2 remarks" 2>&1 | FileCheck %s --check-prefix=TWO
// RUN: braid-opt %t/iterations.mlir --braid-inline="max-iterations=1 remarks" 2>&1 | FileCheck %s --check-prefix=ONE
// TWO: remark: kept call to @third {{.*}} the iterations ran out; raise max-iterations
// ONE: remark: kept call to @second {{.*}} the iterations ran out

//--- growth.mlir
func.func @leaf(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %0, %x : i32
  %2 = arith.muli %1, %x : i32
  %3 = arith.muli %2, %x : i32
  return %3 : i32
}
func.func @main(%x: i32) -> i32 {
  %0 = call @leaf(%x) : (i32) -> i32
  %1 = call @leaf(%0) {always_inline} : (i32) -> i32
  return %1 : i32
}

//--- depth.mlir
func.func private @inner(%c: i1) {
  scf.if %c {
    vector.print %c : i1
  }
  return
}
func.func @main(%a: i1, %b: i1) {
  scf.if %a {
    func.call @inner(%b) : (i1) -> ()
  }
  return
}

//--- threshold.mlir
func.func private @four_ops(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %0, %x : i32
  %2 = arith.muli %1, %x : i32
  return %2 : i32
}
func.func @two_ops(%x: i32) -> i32 {
  %0 = call @four_ops(%x) : (i32) -> i32
  return %0 : i32
}

//--- iterations.mlir
!third = () -> ()
!second = () -> !third
func.func private @third() { return }
func.func private @second() -> !third {
  %f = constant @third : !third
  return %f : !third
}
func.func private @first() -> !second {
  %f = constant @second : !second
  return %f : !second
}
func.func @main() {
  %second = call @first() : () -> !second
  %third = call_indirect %second() : !second
  call_indirect %third() : !third
  return
}
