// RUN: split-file %s %t

// RUN: not braid-opt %t/empty.mlir --braid-bufferize=test-analysis-only 2>&1 | FileCheck %s --check-prefix=A
// A: empty.mlir:1:1: error: test-analysis-only is not supported; --braid-bufferize-prepare
// RUN: not braid-opt %t/empty.mlir --braid-pipeline=print-conflicts 2>&1 | FileCheck %s --check-prefix=B
// B: empty.mlir:1:1: error: print-conflicts is not supported; --braid-bufferize-prepare
// RUN: not braid-opt %t/empty.mlir --braid-bufferize=dump-alias-sets 2>&1 | FileCheck %s --check-prefix=C
// C: empty.mlir:1:1: error: dump-alias-sets is not supported; --braid-bufferize-prepare
// RUN: not braid-opt %t/empty.mlir --braid-pipeline=analysis-fuzzer-seed=3 2>&1 | FileCheck %s --check-prefix=D
// D: empty.mlir:1:1: error: analysis-fuzzer-seed is not supported
// RUN: not braid-opt %t/empty.mlir --braid-bufferize=analysis-heuristic=best 2>&1 | FileCheck %s --check-prefix=E
// E: empty.mlir:1:1: error: analysis-heuristic must be bottom-up, top-down or bottom-up-from-terminators, but is 'best'
// RUN: not braid-opt %t/empty.mlir --braid-pipeline=buffer-alignment=48 2>&1 | FileCheck %s --check-prefix=F
// F: empty.mlir:1:1: error: buffer-alignment must be a power of two, but is 48
// RUN: not braid-opt %t/empty.mlir --braid-bufferize=function-boundary-type-conversion=dense 2>&1 | FileCheck %s --check-prefix=G
// G: empty.mlir:1:1: error: function-boundary-type-conversion must be
// RUN: not braid-opt %t/empty.mlir --braid-pipeline=unknown-type-conversion=infer-layout-map 2>&1 | FileCheck %s --check-prefix=H
// H: empty.mlir:1:1: error: unknown-type-conversion must be
// RUN: not braid-opt %t/empty.mlir --braid-bufferize='must-infer-memory-space use-encoding-for-memory-space' 2>&1 | FileCheck %s --check-prefix=I
// I: empty.mlir:1:1: error: must-infer-memory-space and use-encoding-for-memory-space exclude
// RUN: not braid-opt %t/empty.mlir --braid-pipeline=no-such-option 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: no such option no-such-option

// RUN: braid-opt %t/spaces.mlir --braid-bufferize=must-infer-memory-space --split-input-file --verify-diagnostics
// RUN: braid-opt %t/encoding.mlir --braid-bufferize=use-encoding-for-memory-space --verify-diagnostics
// RUN: braid-opt %t/staying.mlir --braid-bufferize=dialect-filter=tensor,async --split-input-file --verify-diagnostics
// RUN: braid-opt %t/unknown.mlir --allow-unregistered-dialect --braid-bufferize=allow-unknown-ops \
// RUN:   --split-input-file --verify-diagnostics

//--- unknown.mlir
func.func @graph() {
  "app.graph"() ({
    // expected-error @below {{uses a value before its definition}}
    %a = "app.node"(%b) : (tensor<2xi32>) -> tensor<2xi32>
    %b = "app.node"(%a) : (tensor<2xi32>) -> tensor<2xi32>
    "app.end"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @branch(%t: tensor<2xi32>) {
  // expected-error @below {{it branches with tensors but has no BranchOpInterface}}
  "app.jump"(%t)[^next] : (tensor<2xi32>) -> ()
^next:
  return
}

//--- empty.mlir
module {}

//--- spaces.mlir
func.func @given(%x: i32, %i: index) -> i32 {
  %t = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xi32>
  %u = tensor.insert %x into %t[%i] : tensor<4xi32>
  %r = tensor.extract %u[%i] : tensor<4xi32>
  return %r : i32
}

// -----

func.func @not_given(%i: index) -> i32 {
  // expected-error @below {{cannot infer the memory space of 'tensor<4xi32>'}}
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = tensor.extract %t[%i] : tensor<4xi32>
  return %r : i32
}

// -----

// expected-error @below {{cannot infer the memory space of 'tensor<4xi32>'}}
func.func private @boundary(tensor<4xi32>)

//--- encoding.mlir
// expected-error @below {{unsupported memory space}}
func.func @f(%t: tensor<4xi32, [1]>) {
  return
}

//--- staying.mlir
// expected-error @below {{cannot stay on tensors, as asynchronous work uses them}}
func.func private @f(!async.value<tensor<4xi32>>)

// -----

func.func @f(%m: memref<4xi32>, %t: tensor<4xi32>, %n: index) {
  %c1 = arith.constant 1 : index
  %dest = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  // expected-note @below {{see here}}
  scf.for %i = %c1 to %n step %c1 iter_args(%carried = %dest) -> tensor<4xi32> {
    // expected-error @below {{must write operand #1 in place, but the tensor is read-only}}
    %r = bufferization.materialize_in_destination %t in %carried : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %r : tensor<4xi32>
  }
  return
}

// -----

// A caller may pass memory that the program reads afterwards.
// expected-note @below {{see here}}
func.func private @f(%dest: tensor<4xi32>, %t: tensor<4xi32>) {
  // expected-error @below {{must write operand #1 in place, but the tensor comes from an op or a signature that stays}}
  bufferization.materialize_in_destination %t in %dest : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
