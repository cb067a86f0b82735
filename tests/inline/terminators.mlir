// RUN: braid-opt %s --split-input-file --allow-unregistered-dialect --braid-inline=remarks --verify-diagnostics | FileCheck %s

func.func @give_up() -> i64 {
  llvm.unreachable
}

// CHECK-LABEL: func @unreachable_in_function
// CHECK-NEXT: llvm.unreachable
func.func @unreachable_in_function() -> i64 {
  // expected-remark @+1 {{inlined call}}
  %0 = call @give_up() : () -> i64
  return %0 : i64
}

// CHECK-LABEL: func @unreachable_in_region
// CHECK: call @give_up
func.func @unreachable_in_region(%c: i1) {
  scf.if %c {
    // expected-remark @+1 {{the callee's 'llvm.unreachable' cannot end a block of a nested region}}
    func.call @give_up() : () -> i64
  }
  return
}

// -----

llvm.func @foreign() {
  vector.yield
}
func.func @unregistered() {
  "app.halt"() : () -> ()
}
func.func @foreign_in_one_block(%c: i1) {
  cf.cond_br %c, ^odd, ^usual
^odd:
  gpu.yield
^usual:
  return
}
func.func @wrong_type(%x: i32) -> i64 {
  llvm.return %x : i32
}
func.func @half_lowered(%x: i32) -> i32 {
  llvm.return %x : i32
}

// CHECK-LABEL: func @main
// CHECK-SAME: (%{{.*}}: i1, %[[X:.*]]: i32)
// CHECK-COUNT-4: call @
// CHECK-NEXT: return %[[X]]
func.func @main(%c: i1, %x: i32) -> i32 {
  // expected-remark @+1 {{the callee ends in 'vector.yield', which is not a known return}}
  llvm.call @foreign() : () -> ()
  // expected-remark @+1 {{the callee ends in 'app.halt'}}
  call @unregistered() : () -> ()
  // expected-remark @+1 {{the callee ends in 'gpu.yield'}}
  call @foreign_in_one_block(%c) : (i1) -> ()
  // expected-remark @+1 {{the callee ends in 'llvm.return'}}
  call @wrong_type(%x) : (i32) -> i64
  // expected-remark @+1 {{inlined call}}
  %0 = call @half_lowered(%x) : (i32) -> i32
  return %0 : i32
}

// -----

llvm.func @personality(...) -> i32
llvm.func @empty() { llvm.return }
llvm.func @variadic(...) { llvm.return }
func.func @unknown_op() {
  "app.effect"() : () -> ()
  return
}
func.func @nothing() { return }

// CHECK-LABEL: func @dialects_have_their_say
llvm.func @dialects_have_their_say() attributes {personality = @personality} {
  // expected-remark @+1 {{no inliner interface allows this 'llvm.call' to be inlined}}
  llvm.call @variadic() vararg(!llvm.func<void (...)>) : () -> ()
  // expected-remark @+1 {{no inliner interface allows the callee's 'app.effect' to be inlined}}
  func.call @unknown_op() : () -> ()
  omp.parallel {
    // expected-remark @+1 {{no inliner interface allows inlining into 'omp.parallel'}}
    func.call @nothing() : () -> ()
    omp.terminator
  }
  // expected-remark @+1 {{inlined call to @empty}}
  llvm.invoke @empty() to ^done unwind ^caught : () -> ()
^caught:
  %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^done:
  llvm.return
}

// -----

func.func @identity(%x: i32) -> i32 {
  return %x : i32
}

func.func @own_result() {
  return
^dead:
  // The simplifier erases this block, so no remark is left to make.
  %r = call @identity(%r) : (i32) -> i32
  cf.br ^dead
}
