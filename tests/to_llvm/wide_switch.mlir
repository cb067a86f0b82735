// An scf.index_switch compares all the bits of its operand.

// RUN: braid-run %s --arg=1 | FileCheck %s --match-full-lines --check-prefix=ONE
// RUN: braid-run %s --arg=4294967297 | FileCheck %s --match-full-lines --check-prefix=WIDE

// ONE:       9
// ONE-NEXT:  9
// WIDE:      3
// WIDE-NEXT: 5
func.func @main(%k: index) -> (i32, i32) {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %nine = arith.constant 9 : i32
  %narrow = scf.index_switch %k -> i32
  case 1 { scf.yield %nine : i32 }
  default { scf.yield %three : i32 }
  %wide = scf.index_switch %k -> i32
  case 4294967297 { scf.yield %five : i32 }
  case 1 { scf.yield %nine : i32 }
  default { scf.yield %three : i32 }
  return %narrow, %wide : i32, i32
}
