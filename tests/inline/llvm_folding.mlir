// RUN: braid-run %s --no-pipeline -O0 > %t.expected
// RUN: braid-opt %s --braid-inline=goal=all -o %t
// RUN: braid-run %t --no-pipeline -O0 | diff - %t.expected
// RUN: FileCheck %s --implicit-check-not=llvm.icmp --implicit-check-not=llvm.switch --implicit-check-not=llvm.cond_br --implicit-check-not=llvm.select --implicit-check-not=llvm.sdiv < %t

llvm.func internal @all_ops(%a: i8, %b: i8) {
  %add = llvm.add %a, %b : i8
  vector.print %add : i8
  %sub = llvm.sub %a, %b : i8
  vector.print %sub : i8
  %mul = llvm.mul %a, %b : i8
  vector.print %mul : i8
  %udiv = llvm.udiv %a, %b : i8
  vector.print %udiv : i8
  %sdiv = llvm.sdiv %a, %b : i8
  vector.print %sdiv : i8
  %urem = llvm.urem %a, %b : i8
  vector.print %urem : i8
  %srem = llvm.srem %a, %b : i8
  vector.print %srem : i8
  %and = llvm.and %a, %b : i8
  vector.print %and : i8
  %or = llvm.or %a, %b : i8
  vector.print %or : i8
  %xor = llvm.xor %a, %b : i8
  vector.print %xor : i8
  %shl = llvm.shl %a, %b : i8
  vector.print %shl : i8
  %lshr = llvm.lshr %a, %b : i8
  vector.print %lshr : i8
  %ashr = llvm.ashr %a, %b : i8
  vector.print %ashr : i8
  %eq = llvm.icmp "eq" %a, %b : i8
  vector.print %eq : i1
  %ne = llvm.icmp "ne" %a, %b : i8
  vector.print %ne : i1
  %slt = llvm.icmp "slt" %a, %b : i8
  vector.print %slt : i1
  %sle = llvm.icmp "sle" %a, %b : i8
  vector.print %sle : i1
  %sgt = llvm.icmp "sgt" %a, %b : i8
  vector.print %sgt : i1
  %sge = llvm.icmp "sge" %a, %b : i8
  vector.print %sge : i1
  %ult = llvm.icmp "ult" %a, %b : i8
  vector.print %ult : i1
  %ule = llvm.icmp "ule" %a, %b : i8
  vector.print %ule : i1
  %ugt = llvm.icmp "ugt" %a, %b : i8
  vector.print %ugt : i1
  %uge = llvm.icmp "uge" %a, %b : i8
  vector.print %uge : i1
  %zext = llvm.zext %a : i8 to i32
  vector.print %zext : i32
  %sext = llvm.sext %a : i8 to i32
  vector.print %sext : i32
  %odd = llvm.trunc %a : i8 to i1
  %chosen = llvm.select %odd, %add, %sub : i1, i8
  llvm.cond_br %slt, ^less, ^end(%chosen : i8)
^less:
  llvm.switch %a : i8, ^end(%mul : i8) [-100: ^end(%xor : i8), 1: ^end(%or : i8)]
^end(%result: i8):
  vector.print %result : i8
  llvm.return
}

// CHECK-LABEL: llvm.func @main
llvm.func @main() {
  %minus = llvm.mlir.constant(-100 : i8) : i8
  %two = llvm.mlir.constant(2 : i8) : i8
  %seven = llvm.mlir.constant(7 : i8) : i8
  llvm.call @all_ops(%minus, %seven) : (i8, i8) -> ()
  llvm.call @all_ops(%two, %seven) : (i8, i8) -> ()
  llvm.call @all_ops(%seven, %two) : (i8, i8) -> ()
  llvm.call @all_ops(%seven, %seven) : (i8, i8) -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func @undefined
// CHECK: llvm.udiv
llvm.func @undefined() -> i8 {
  %zero = llvm.mlir.constant(0 : i8) : i8
  %r = llvm.udiv %zero, %zero : i8
  llvm.return %r : i8
}
