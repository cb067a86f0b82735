// RUN: braid-opt %s --split-input-file --verify-diagnostics

func.func @guard_1_terminator() {
  // expected-error @+2 {{expects regions to end with 'braid.yield', found 'llvm.unreachable'}}
  // expected-note @+1 {{the absence of terminator implies 'braid.yield'}}
  %s = braid.guard {
    llvm.unreachable
  }
  return
}

// -----

func.func @guard_2_yield(%x: f32) {
  // expected-error @+1 {{yielded value #0 has type 'f32', but guard value #0 needs 'i64'}}
  %s:2 = braid.guard -> i64 {
    // expected-note @+1 {{see 'braid.yield'}}
    braid.yield %x : f32
  }
  return
}

// -----

func.func @check_1_outside(%s: i32, %c: i1) {
  scf.if %c {
    // expected-error @+1 {{must be inside a 'braid.guard' of the same function}}
    braid.check %s
  }
  return
}

// -----

func.func @check_1_task(%s: i32) {
  %r = braid.guard {
    // expected-note @+1 {{see 'braid.execute'}}
    %t = braid.execute {
      // expected-error @+1 {{cannot leave 'braid.execute' to reach its guard}}
      braid.check %s
      braid.yield
    }
    braid.yield
  }
  return
}

// -----

func.func @check_1_function() {
  %r = braid.guard {
    builtin.module {
      // expected-note @+1 {{see 'func.func'}}
      func.func @inner(%s: i32) {
        // expected-error @+1 {{cannot leave 'func.func' to reach its guard}}
        braid.check %s
        return
      }
    }
    braid.yield
  }
  return
}

// -----

func.func @check_2_parallel_loop(%s: i32) {
  %r = braid.guard {
    // expected-note @+1 {{see 'scf.forall'}}
    scf.forall (%i) in (4) {
      // expected-error @+1 {{cannot leave 'scf.forall' to reach its guard}}
      braid.check %s
    }
    braid.yield
  }
  return
}

// -----

func.func @check_3_values(%s: i32) {
  // expected-note @+1 {{see 'braid.guard'}}
  %r:2 = braid.guard -> i32 {
    // expected-error @+1 {{needs one failure value for each guard value (1), but found 0}}
    braid.check %s
    braid.yield %s : i32
  }
  return
}

// -----

func.func @read_1_number() {
  // expected-error @+1 {{item #1 has type 'i128', but must be a number}}
  %r:2 = braid.read (i8, i128)
  return
}

// -----

func.func @read_1_no_destination() {
  // expected-error @+1 {{or an operand to read an array into}}
  %r = braid.read (tensor<4xf32>)
  return
}

// -----

func.func @read_1_unranked(%t: tensor<*xf32>) {
  // expected-error @+1 {{but must be a ranked tensor or strided memref of numbers}}
  %r = braid.read (%t : tensor<*xf32>)
  return
}

// -----

func.func @read_2_rewind() {
  // expected-error @+1 {{can rewind only a named file}}
  braid.read rewind ()
  return
}

// -----

func.func @read_2_path() {
  // expected-error @+1 {{needs a path that is not empty and holds no zero byte}}
  braid.read from "a\00b" ()
  return
}

// -----

func.func @read_3_report() {
  // expected-error @+1 {{has 'report' without 'status'}}
  braid.read report ()
  return
}

// -----

func.func @read_4_operands() {
  // expected-error @+1 {{needs one operand for each array in 'is_array' (1), but found 0}}
  "braid.read"() <{is_array = array<i1: true>, resultSegmentSizes = array<i32: 0, 0>}> : () -> ()
  return
}

// -----

func.func @read_4_results() {
  // expected-error @+1 {{needs one value for each item that is no memref (1), but found 0}}
  "braid.read"() <{is_array = array<i1: false>, resultSegmentSizes = array<i32: 0, 0>}> : () -> ()
  return
}

// -----

func.func @read_4_result_type(%t: tensor<f32>) {
  // expected-error @+1 {{item #0 has type 'tensor<f32>', but gives 'f32'}}
  %r = "braid.read"(%t) <{is_array = array<i1: true>, resultSegmentSizes = array<i32: 0, 1>}> : (tensor<f32>) -> f32
  return
}

// -----

func.func @write_1_item(%z: complex<f32>) {
  // expected-error @+1 {{item #0 has type 'complex<f32>'}}
  braid.write (%z : complex<f32>)
  return
}

// -----

func.func @write_2_rewind() {
  // expected-error @+1 {{can rewind only a named file}}
  braid.write to stderr rewind ()
  return
}

// -----

func.func @write_3_report() {
  // expected-error @+1 {{has 'report' without 'status'}}
  braid.write report ()
  return
}

// -----

func.func @write_4_two_streams() {
  // expected-error @+1 {{cannot write both to standard error and to "a"}}
  "braid.write"() <{path = "a", to_stderr}> : () -> ()
  return
}

// -----

func.func @options_out_of_order() {
  // expected-error @+1 {{unexpected 'status'; the options are 'status', 'report', 'from' and 'rewind', in that order}}
  %s = braid.read from "a" status ()
  return
}

// -----

func.func @unquoted_path() {
  // expected-error @+1 {{expected a path in quotes; leave out 'to' for the standard stream}}
  braid.write to stdout ()
  return
}
