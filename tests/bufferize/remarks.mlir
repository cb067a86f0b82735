// RUN: braid-opt %s --braid-bufferize=remarks --split-input-file --verify-diagnostics -o %t.ignored
// RUN: grep -v "// exp" %s | not braid-opt --braid-bufferize=strict-loops --split-input-file 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: error: copy left in a loop: the old contents are still needed
func.func @read_later(%n: index, %x: f32, %start: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %start) -> tensor<8xf32> {
    %warm = tensor.insert %x into %t[%c1] : tensor<8xf32>
    // expected-remark @below {{copy left in a loop: the old contents are still needed}}
    %next = tensor.insert %x into %warm[%i] : tensor<8xf32>
    // expected-note @below {{forced by this use}}
    %old = tensor.extract %warm[%i] : tensor<8xf32>
    vector.print %old : f32
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// -----

// CHECK: error: allocation left in a loop
func.func @parallel(%x: f32) {
  scf.forall (%i) in (4) {
    // expected-remark @below {{allocation left in a loop: no buffer can be lent to a parallel or unknown region}}
    %t = tensor.from_elements %x, %x, %x, %x : tensor<4xf32>
    %y = tensor.extract %t[%i] : tensor<4xf32>
    vector.print %y : f32
  }
  return
}

// -----

// Growth is no error, since it ends once the sizes settle.
func.func @grows(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    // expected-remark @below {{allocation left in a loop: the buffer grows when it is too small}}
    %empty = tensor.empty(%i) : tensor<?xf32>
    %t = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  }
  return
}
