// A materialization that cannot reach its destination is refused.

// RUN: braid-opt %s --braid-bufferize --split-input-file --verify-diagnostics

!T = tensor<4xi32>
func.func @read_later_in_loop(%m: memref<4xi32>, %s: !T, %n: index) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !T
  // expected-note @below {{see here}}
  %r = scf.for %i = %n to %n step %n iter_args(%d = %t) -> !T {
    // expected-error @below {{must write operand #1 in place}}
    %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
    %old = tensor.extract %d[%i] : !T
    vector.print %old : i32
    scf.yield %u : !T
  }
  return
}

// -----

!T = tensor<4xi32>
func.func private @put(%s: !T, %d: !T) -> !T {
  // expected-error @below {{must write operand #1 in place, but the old contents are still needed}}
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return %u : !T
}

func.func @read_after_call(%s: !T, %d: !T {bufferization.writable = true}, %i: index) -> i32 {
  %u = call @put(%s, %d) : (!T, !T) -> !T
  // expected-note @below {{see here}}
  %old = tensor.extract %d[%i] : !T
  return %old : i32
}

// -----

!T = tensor<4xi32>
func.func @read_after_branch(%m: memref<4xi32>, %s: !T, %c: i1, %i: index) -> i32 {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !T
  scf.if %c {
    // expected-error @below {{must write operand #1 in place, but the old contents are still needed}}
    %u = bufferization.materialize_in_destination %s in %t : (!T, !T) -> !T
  }
  // expected-note @below {{see here}}
  %old = tensor.extract %t[%i] : !T
  return %old : i32
}

// -----

!T = tensor<4xi32>
func.func @not_writable(%m: memref<4xi32>, %s: !T) {
  // expected-note @below {{see here}}
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to !T
  // expected-error @below {{must write operand #1 in place, but the tensor is read-only}}
  %u = bufferization.materialize_in_destination %s in %t : (!T, !T) -> !T
  return
}

// -----

!T = tensor<4xi32>
func.func @put(%s: !T, %d: !T {bufferization.writable = true}) {
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return
}

func.func @strided_to_public_callee(%m: memref<8xi32>, %s: !T) {
  %t = bufferization.to_tensor %m restrict writable : memref<8xi32> to tensor<8xi32>
  %odd = tensor.extract_slice %t[1] [4] [2] : tensor<8xi32> to !T
  // expected-error @below {{cannot pass on the destination of a materialize_in_destination in place}}
  call @put(%s, %odd) : (!T, !T) -> ()
  return
}

// -----

!T = tensor<4xi32>
func.func private @nest(%d: !T, %c: i1) -> !T {
  %r = scf.if %c -> !T {
    %false = arith.constant false
    %inner = func.call @nest(%d, %false) : (!T, i1) -> !T
    scf.yield %inner : !T
  } else {
    scf.yield %d : !T
  }
  // expected-note @below {{see here}}
  return %r : !T
}

func.func @result_of_recursion(%m: memref<4xi32>, %s: !T, %c: i1) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !T
  %d = call @nest(%t, %c) : (!T, i1) -> !T
  // expected-error @below {{must write operand #1 in place}}
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return
}

// -----

!T = tensor<4xi32>
func.func private @same(%d: !T) -> !T {
  cf.br ^next
^next:
  // expected-note @below {{see here}}
  return %d : !T
}

func.func @result_of_blocks(%m: memref<4xi32>, %s: !T) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !T
  %d = call @same(%t) : (!T) -> !T
  // expected-error @below {{must write operand #1 in place, but the caller owns each result}}
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return
}
