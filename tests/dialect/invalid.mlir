// RUN: braid-opt %s --split-input-file --verify-diagnostics

func.func @execute_rule1_count(%v: !braid.value<f32>) {
  // expected-error @below {{needs one body argument for each operand (1), but found 0}}
  %t = "braid.execute"(%v) <{operandSegmentSizes = array<i32: 0, 1>}> ({
    braid.yield
  }) : (!braid.value<f32>) -> !braid.token
  return
}

// -----

func.func @execute_rule1_type(%v: !braid.value<f32>) {
  // expected-error @below {{body argument #0 has type 'i32', but operand #0 needs 'f32'}}
  %t = "braid.execute"(%v) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%x: i32):
    braid.yield
  }) : (!braid.value<f32>) -> !braid.token
  return
}

// -----

func.func @execute_rule2() {
  // expected-error @below {{needs 'braid.yield' to end its body, but found 'llvm.unreachable'}}
  %t = braid.execute {
    llvm.unreachable
  }
  return
}

// -----

func.func @execute_rule3_count() {
  // expected-error @below {{needs one yielded value for each value result (1), but found 0}}
  %t, %v = braid.execute -> !braid.value<f32> {
    // expected-note @below {{see 'braid.yield'}}
    braid.yield
  }
  return
}

// -----

func.func @execute_rule3_type(%x: i32) {
  // expected-error @below {{yielded value #0 has type 'i32', but value result #0 needs 'f32'}}
  %t, %v = braid.execute -> !braid.value<f32> {
    // expected-note @below {{see 'braid.yield'}}
    braid.yield %x : i32
  }
  return
}

// -----

func.func @execute_operand(%x: i32) {
  // expected-error @below {{needs a !braid.value operand, but found 'i32'}}
  %t = braid.execute (%x as %y: i32) {}
  return
}

// -----

func.func @execute_result(%x: i32) {
  // expected-error @below {{result #1 must be variadic of task value, but got 'i32'}}
  %t, %v = braid.execute -> i32 {
    braid.yield %x : i32
  }
  return
}

// -----

func.func @await_operand(%x: i32) {
  // expected-error @below {{must be task token or task value, but got 'i32'}}
  braid.await %x : i32
  return
}

// -----

func.func @await_rule1_token(%t: !braid.token) {
  // expected-error @below {{needs one result for each payload (0), but found 1}}
  %x = "braid.await"(%t) : (!braid.token) -> f32
  return
}

// -----

func.func @await_rule1_value(%v: !braid.value<f32>) {
  // expected-error @below {{result #0 has type 'i32', but payload #0 needs 'f32'}}
  %x = "braid.await"(%v) : (!braid.value<f32>) -> i32
  return
}

// -----

func.func @yield_rule1() {
  // expected-error @below {{as its parent, but found 'func.func'}}
  braid.yield
}

// -----

func.func @while_rule1_before() {
  // expected-error @below {{needs 'braid.condition' to end its first region, but found 'braid.yield'}}
  braid.while : () -> () {
    braid.yield
  } do {
    braid.yield
  }
  return
}

// -----

func.func @while_rule1_after(%c: i1) {
  // expected-error @below {{needs 'braid.yield' to end its second region, but found 'braid.condition'}}
  braid.while : () -> () {
    braid.condition(%c)
  } do {
    braid.condition(%c)
  }
  return
}

// -----

func.func @while_rule2(%c: i1, %x: i32) {
  // expected-error @below {{first-region argument #0 has type 'f32', but init #0 needs 'i32'}}
  "braid.while"(%x) ({
  ^bb0(%y: f32):
    braid.condition(%c)
  }, {
    braid.yield %x : i32
  }) : (i32) -> ()
  return
}

// -----

func.func @while_rule3(%c: i1, %x: i32) {
  // expected-error @below {{passed-on value #0 has type 'i32', but result #0 needs 'f32'}}
  %r = braid.while : () -> f32 {
    // expected-note @below {{see 'braid.condition'}}
    braid.condition(%c) %x : i32
  } do {
  ^bb0(%y: f32):
    braid.yield
  }
  return
}

// -----

func.func @while_rule4(%c: i1, %x: i32) {
  // expected-error @below {{needs one second-region argument for each result (1), but found 0}}
  %r = braid.while : () -> i32 {
    braid.condition(%c) %x : i32
  } do {
    braid.yield
  }
  return
}

// -----

func.func @while_rule5(%c: i1, %x: i32) {
  // expected-error @below {{yielded value #0 has type 'i1', but init #0 needs 'i32'}}
  braid.while (%y = %x) : (i32) -> () {
    braid.condition(%c)
  } do {
    // expected-note @below {{see 'braid.yield'}}
    braid.yield %c : i1
  }
  return
}

// -----

func.func @while_signature(%c: i1, %x: i32) {
  // expected-error @below {{got 1 operands and 0 types}}
  braid.while (%y = %x) : () -> () {
    braid.condition(%c)
  } do {
    braid.yield
  }
  return
}

// -----

func.func @condition_parent(%c: i1) {
  // expected-error @below {{expects parent op 'braid.while'}}
  braid.condition(%c)
}

// -----

// expected-error @below {{type of entry block argument #0('f32') must match the type of the corresponding argument in function signature('i32')}}
"braid.func"() <{sym_name = "func_rule1", function_type = (i32) -> ()}> ({
^bb0(%x: f32):
  braid.return
}) : () -> ()

// -----

// expected-error @below {{symbol declaration cannot have public visibility}}
braid.func @func_rule2()

// -----

braid.func @call_rule1_missing() {
  // expected-error @below {{needs a 'braid.func' named @absent, but found no such symbol}}
  braid.call @absent() : () -> ()
  braid.return
}

// -----

// expected-note @below {{defined here}}
func.func private @upstream()
braid.func @call_rule1_kind() {
  // expected-error @below {{needs a 'braid.func' named @upstream, but found a 'func.func'}}
  braid.call @upstream() : () -> ()
  braid.return
}

// -----

// expected-note @below {{see 'braid.func'}}
braid.func private @callee(f32)
braid.func @call_rule2(%x: i32) {
  // expected-error @below {{operand #0 has type 'i32', but callee argument #0 needs 'f32'}}
  braid.call @callee(%x) : (i32) -> ()
  braid.return
}

// -----

// expected-note @below {{see 'braid.func'}}
braid.func private @callee() -> f32
braid.func @call_rule3() {
  // expected-error @below {{needs one result for each callee result (1), but found 0}}
  braid.call @callee() : () -> ()
  braid.return
}

// -----

// expected-note @below {{see 'braid.func'}}
braid.func @return_rule1(%x: i32) -> f32 {
  // expected-error @below {{operand #0 has type 'i32', but function result #0 needs 'f32'}}
  braid.return %x : i32
}

// -----

func.func @return_parent() {
  // expected-error @below {{expects parent op 'braid.func'}}
  braid.return
}
