// RUN: braid-opt %s --braid-to-llvm --split-input-file --verify-diagnostics

func.func @round(%x: f32) -> f32 {
  // expected-error @below {{'arith.truncf' op computes with 'f8E4M3FN', a type that has no lowering to LLVM}}
  %small = arith.truncf %x : f32 to f8E4M3FN
  %back = arith.extf %small : f8E4M3FN to f32
  return %back : f32
}

// -----

func.func @compare(%x: vector<2x4xf6E2M3FN>, %y: vector<2x4xf6E2M3FN>) -> vector<2x4xi1> {
  // expected-error @below {{computes with 'f6E2M3FN'}}
  %less = arith.cmpf olt, %x, %y : vector<2x4xf6E2M3FN>
  return %less : vector<2x4xi1>
}

// -----

func.func @root(%x: f4E2M1FN) -> f4E2M1FN {
  // expected-error @below {{computes with 'f4E2M1FN'}}
  %y = math.sqrt %x : f4E2M1FN
  return %y : f4E2M1FN
}

// -----

func.func @complex(%x: complex<f8E5M2>) -> complex<f8E5M2> {
  // expected-error @below {{computes with 'f8E5M2'}}
  %y = complex.mul %x, %x : complex<f8E5M2>
  return %y : complex<f8E5M2>
}

// -----

func.func @reduce(%x: vector<4xf8E5M2>) -> f8E5M2 {
  // expected-error @below {{computes with 'f8E5M2'}}
  %y = vector.reduction <add>, %x : vector<4xf8E5M2> into f8E5M2
  return %y : f8E5M2
}

// -----

func.func @print(%x: f8E8M0FNU) {
  // expected-error @below {{computes with 'f8E8M0FNU'}}
  vector.print %x : f8E8M0FNU
  return
}

// -----

func.func @atomic(%x: f8E5M2, %cell: memref<f8E5M2>) {
  // expected-error @below {{computes with 'f8E5M2'}}
  %old = memref.atomic_rmw addf %x, %cell[] : (f8E5M2, memref<f8E5M2>) -> f8E5M2
  return
}

// -----

func.func @named(%a: memref<2x2xf8E5M2>, %c: memref<2x2xf32>) {
  // expected-error @below {{computes with 'f8E5M2'}}
  linalg.matmul ins(%a, %a : memref<2x2xf8E5M2>, memref<2x2xf8E5M2>) outs(%c : memref<2x2xf32>)
  return
}

// -----

// expected-error @below {{'func.func' op uses 'tf32', a type that has no lowering to LLVM}}
func.func @argument(%x: memref<4xvector<2xtf32>>) {
  return
}

// -----

// expected-error @below {{'memref.global' op uses 'tf32'}}
memref.global @global : memref<2xtf32> = dense<1.0>
