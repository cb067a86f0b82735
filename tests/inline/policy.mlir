// RUN: braid-opt %s --split-input-file --braid-inline="max-cost=2 remarks" --verify-diagnostics | FileCheck %s

// Cost 3: too much for an ordinary call, but not for a favoured or forced one.
// CHECK-LABEL: func @three
func.func @three(%x: i32, %y: i32) -> i32 {
  %0 = arith.muli %x, %y : i32
  %1 = arith.xori %0, %x : i32
  %2 = arith.subi %1, %y : i32
  return %2 : i32
}

// CHECK-LABEL: func @ordinary
// CHECK: call @three
func.func @ordinary(%x: i32) -> i32 {
  // expected-remark @+1 {{kept call to @three (cost 3, allowance 2): the callee costs too much; raise max-cost or mark it always_inline}}
  %0 = call @three(%x, %x) : (i32, i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: func @in_loop
// CHECK-NOT: call
func.func @in_loop(%x: i32) -> i32 {
  %0 = scf.for %i = %x to %x step %x iter_args(%a = %x) -> i32 : i32 {
    // expected-remark @+1 {{inlined call to @three (cost 3, allowance 5): the call is hot, or the callee has an inline hint}}
    %1 = func.call @three(%a, %i) : (i32, i32) -> i32
    scf.yield %1 : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func @in_cycle_of_blocks
// CHECK-NOT: call
func.func @in_cycle_of_blocks(%x: i32, %again: i1) -> i32 {
  cf.br ^loop(%x : i32)
^loop(%a: i32):
  // expected-remark @+1 {{inlined call to @three (cost 3, allowance 5): the call is hot, or the callee has an inline hint}}
  %0 = call @three(%a, %x) : (i32, i32) -> i32
  cf.cond_br %again, ^loop(%0 : i32), ^exit
^exit:
  return %0 : i32
}

// CHECK-LABEL: func @forced
// CHECK-NOT: call
func.func @forced(%x: i32) -> i32 {
  // expected-remark @+1 {{inlined call to @three (cost 3, allowance 2): it is marked always_inline}}
  %0 = call @three(%x, %x) {always_inline} : (i32, i32) -> i32
  return %0 : i32
}

// -----

// CHECK-NOT: func private
func.func private @small(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func private @once(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.xori %0, %x : i32
  %2 = arith.subi %1, %x : i32
  return %2 : i32
}

// CHECK-LABEL: func @last_use_moves
// CHECK-NOT: call
func.func @last_use_moves(%x: i32) -> i32 {
  // expected-remark @+1 {{inlined call to @small (cost 1, allowance 2): the callee is small}}
  %0 = call @small(%x) : (i32) -> i32
  // expected-remark @+1 {{inlined call to @small (cost 1, allowance 2): this is the callee's last use}}
  %1 = call @small(%0) : (i32) -> i32
  // expected-remark @+1 {{inlined call to @once (cost 3, allowance 2): this is the callee's last use}}
  %2 = call @once(%1) : (i32) -> i32
  return %2 : i32
}

// -----

func.func private @external()
func.func private @marked() attributes {no_inline} { return }
func.func private @plain() { return }
func.func private @always() attributes {always_inline} { return }

// CHECK-LABEL: func @never
// CHECK-NEXT: call @external
// CHECK-NEXT: call_indirect
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @plain
// CHECK-NEXT: call @always
func.func @never(%f: () -> ()) {
  // expected-remark @+1 {{kept call to @external: the callee has no body}}
  call @external() : () -> ()
  // expected-remark @+1 {{kept call: the callee is not known}}
  call_indirect %f() : () -> ()
  // expected-remark @+1 {{the callee is marked no_inline}}
  call @marked() : () -> ()
  // expected-warning @+1 {{kept always_inline call to @marked (cost 0, allowance 2): the callee is marked no_inline}}
  call @marked() {always_inline} : () -> ()
  // expected-remark @+1 {{the call is marked no_inline}}
  call @plain() {no_inline} : () -> ()
  // expected-remark @+1 {{the call is marked no_inline}}
  call @always() {no_inline} : () -> ()
  return
}

// -----

// The second use is in dead code, so the first becomes the last.
// CHECK-NOT: func private
func.func private @large(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.xori %0, %x : i32
  %2 = arith.subi %1, %x : i32
  %3 = arith.muli %2, %1 : i32
  %4 = arith.xori %3, %0 : i32
  return %4 : i32
}

// CHECK-LABEL: func @becomes_last_use
// CHECK-NOT: call
func.func @becomes_last_use(%x: i32) -> i32 {
  %false = arith.constant false
  scf.if %false {
    func.call @large(%x) : (i32) -> i32
  }
  // expected-remark @+1 {{this is the callee's last use}}
  %0 = call @large(%x) : (i32) -> i32
  return %0 : i32
}
