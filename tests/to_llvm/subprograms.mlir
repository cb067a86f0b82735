// RUN: braid-run %s --arg=20 | FileCheck %s --check-prefix=RESULT
// RESULT: {{^}}40{{$}}

// RUN: braid-opt %s --braid-to-llvm --mlir-print-debuginfo | FileCheck %s
// CHECK-COUNT-2: = #llvm.di_subprogram<id = distinct{{.*}}name = "twice"

#file = #llvm.di_file<"twice.f90" in "">
#unit = #llvm.di_compile_unit<id = distinct[1]<>, sourceLanguage = DW_LANG_Fortran95, file = #file, isOptimized = true, emissionKind = Full>
#type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal>
#twice = #llvm.di_subprogram<id = distinct[0]<>, compileUnit = #unit, scope = #file, name = "twice", file = #file, subprogramFlags = Definition, type = #type>
#in_twice = loc(fused<#twice>["twice.f90":1:1])

// The task's body, and the function that starts the program, inherit this scope.
func.func @main(%x: i32) -> i32 {
  %token, %value = async.execute -> !async.value<i32> {
    %y = arith.addi %x, %x : i32 loc(#in_twice)
    async.yield %y : i32 loc(#in_twice)
  } loc(#in_twice)
  %result = async.await %value : !async.value<i32> loc(#in_twice)
  return %result : i32 loc(#in_twice)
} loc(#in_twice)
