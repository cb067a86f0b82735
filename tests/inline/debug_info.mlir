// RUN: braid-opt %s --braid-inline=max-cost=1 --mlir-print-debuginfo -o %t
// RUN: FileCheck %s < %t
// RUN: braid-run %s --no-pipeline --arg=20 | FileCheck %s --check-prefix=RESULT
// RUN: braid-run %t --no-pipeline --arg=20 | FileCheck %s --check-prefix=RESULT
// RESULT: {{^}}1620{{$}}

#file = #llvm.di_file<"scale.c" in "">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#type = #llvm.di_subroutine_type<types = #int>
#scale = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "scale", file = #file, subprogramFlags = Definition, type = #type>
#same = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "same", file = #file, subprogramFlags = Definition, type = #type>
#main = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "main", file = #file, subprogramFlags = Definition, type = #type>
#factor = #llvm.di_local_variable<scope = #scale, name = "factor", type = #int>
#value = #llvm.di_local_variable<scope = #same, name = "value", type = #int>
#in_scale = loc(fused<#scale>["scale.c":1:1])
#in_same = loc(fused<#same>["scale.c":2:1])
#in_main = loc(fused<#main>["scale.c":3:1])

// The specialized copy has a subprogram and variables of its own.
// CHECK-DAG: #[[SCALE:.+]] = #llvm.di_subprogram<{{.*}}compileUnit = #[[UNIT:[a-z_0-9]+]], {{.*}}name = "scale"
// CHECK-DAG: #[[COPY:.+]] = #llvm.di_subprogram<{{.*}}compileUnit = #[[UNIT]], {{.*}}name = "scale"
// CHECK-DAG: #[[FACTOR:.+]] = #llvm.di_local_variable<scope = #[[SCALE]], name = "factor"
// CHECK-DAG: #[[COPIED:.+]] = #llvm.di_local_variable<scope = #[[COPY]], name = "factor"
// CHECK-DAG: #[[VALUE:.+]] = #llvm.di_local_variable<{{.*}}name = "value"

// CHECK: llvm.func @scale(
// CHECK:   llvm.intr.dbg.value #[[FACTOR]] =
// CHECK: llvm.func internal @scale.specialized
// CHECK:   llvm.intr.dbg.value #[[COPIED]] =
llvm.func @scale(%x: i32, %n: i32) -> i32 {
  llvm.intr.dbg.value #factor = %n : i32 loc(#in_scale)
  %a = llvm.add %n, %n : i32 loc(#in_scale)
  %b = llvm.add %a, %n : i32 loc(#in_scale)
  %c = llvm.add %b, %n : i32 loc(#in_scale)
  %d = llvm.add %c, %n : i32 loc(#in_scale)
  %e = llvm.mul %x, %d : i32 loc(#in_scale)
  %f = llvm.add %e, %e : i32 loc(#in_scale)
  %g = llvm.sub %f, %x : i32 loc(#in_scale)
  llvm.return %g : i32 loc(#in_scale)
} loc(#in_scale)

llvm.func internal @same(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32 loc(#in_same)
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr loc(#in_same)
  llvm.intr.dbg.value #value = %x : i32 loc(#in_same)
  llvm.intr.dbg.declare #value = %slot : !llvm.ptr loc(#in_same)
  llvm.return %x : i32 loc(#in_same)
} loc(#in_same)

// An inlined body keeps its variables.
// CHECK: llvm.func @main(
// CHECK:   llvm.intr.dbg.value #[[VALUE]] =
// CHECK:   llvm.intr.dbg.declare #[[VALUE]] =
// CHECK:   llvm.call @scale.specialized
llvm.func @main(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32 loc(#in_main)
  %y = llvm.call @same(%x) : (i32) -> i32 loc(#in_main)
  %z = llvm.call @scale(%y, %one) : (i32, i32) -> i32 loc(#in_main)
  %w = llvm.call @scale(%z, %one) : (i32, i32) -> i32 loc(#in_main)
  llvm.return %w : i32 loc(#in_main)
} loc(#in_main)
