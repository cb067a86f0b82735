// RUN: braid-opt %s --split-input-file --verify-diagnostics --braid-lower-arrays

func.func @cshift_rule1(%a: tensor<4xf32>, %b: index) {
  // expected-error @+1 {{has dim 1, but the array has rank 1}}
  %r = braid.cshift %a by %b dim 1 : (tensor<4xf32>, index) -> tensor<4xf32>
  return
}

// -----

func.func @cshift_rule1_negative(%a: tensor<4xf32>, %b: index) {
  // expected-error @+1 {{has dim -1}}
  %r = braid.cshift %a by %b dim -1 : (tensor<4xf32>, index) -> tensor<4xf32>
  return
}

// -----

func.func @cshift_rule2(%a: tensor<4x3xf32>, %b: tensor<4xi32>) {
  // expected-error @+1 {{needs a shift that is a scalar or has shape [3], not 'tensor<4xi32>'}}
  %r = braid.cshift %a by %b dim 0 : (tensor<4x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @eoshift_rule3_shape(%a: tensor<4x?xf32>, %b: tensor<3xi32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{needs a boundary that is a scalar or has shape [3]}}
  %r = braid.eoshift %a by %b boundary %c dim 0 : (tensor<4x?xf32>, tensor<3xi32>, tensor<2xf32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @eoshift_rule3_element(%a: tensor<4xf32>, %b: i32, %c: f64) {
  // expected-error @+1 {{needs a boundary with element type 'f32', not 'f64'}}
  %r = braid.eoshift %a by %b boundary %c dim 0 : (tensor<4xf32>, i32, f64) -> tensor<4xf32>
  return
}

// -----

func.func @pack_rule1(%a: tensor<4x?xf32>, %b: tensor<4xi1>) {
  // expected-error @+1 {{needs a mask that is a scalar or has shape [4, ?]}}
  %r = braid.pack %a mask %b : (tensor<4x?xf32>, tensor<4xi1>) -> tensor<?xf32>
  return
}

// -----

func.func @pack_rule2(%a: tensor<4xf32>, %b: i1, %c: tensor<2x2xf32>) {
  // expected-error @+1 {{needs a vector of rank 1}}
  %r = braid.pack %a mask %b vector %c : (tensor<4xf32>, i1, tensor<2x2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @unpack_rule1(%a: tensor<f32>, %b: tensor<4xi1>, %c: f32) {
  // expected-error @+1 {{needs a vector of rank 1}}
  %r = braid.unpack %a mask %b field %c : (tensor<f32>, tensor<4xi1>, f32) -> tensor<4xf32>
  return
}

// -----

func.func @unpack_rule2(%a: tensor<4xf32>, %b: tensor<4xi1>, %c: tensor<5xf32>) {
  // expected-error @+1 {{needs a field that is a scalar or has shape [4]}}
  %r = braid.unpack %a mask %b field %c : (tensor<4xf32>, tensor<4xi1>, tensor<5xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reshape_rule1(%a: tensor<4xf32>) {
  // expected-error @+1 {{has a negative size in the shape [-2]}}
  %r = braid.reshape %a to [-2] : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @reshape_rule2(%a: tensor<4xf32>) {
  // expected-error @+1 {{needs an order that is a permutation of [0, 1], not [1, 1]}}
  %r = braid.reshape %a to [2, 2] order [1, 1] : (tensor<4xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @reshape_rule3(%a: tensor<4xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{needs a pad with element type 'f32'}}
  %r = braid.reshape %a to [5] pad %b : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @reshape_rule4(%a: tensor<4xf32>, %b: tensor<0xf32>) {
  // expected-error @+1 {{needs 6 elements for the shape [2, 3], but the source has 4}}
  %r = braid.reshape %a to [2, 3] pad %b : (tensor<4xf32>, tensor<0xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @spread_rule1(%a: tensor<4xf32>, %b: index) {
  // expected-error @+1 {{has dim 2, but the result has rank 2}}
  %r = braid.spread %a copies %b dim 2 : (tensor<4xf32>, index) -> tensor<4x?xf32>
  return
}

// -----

func.func @transpose_rule1(%a: tensor<4xf32>) {
  // expected-error @+1 {{needs a matrix of rank 2}}
  %r = braid.transpose %a : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @matmul_rule1(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  // expected-error @+1 {{needs two matrices, or a matrix and a vector}}
  %r = braid.matmul %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @matmul_rule2(%a: tensor<4x4xf32>, %b: tensor<4xf64>) {
  // expected-error @+1 {{needs a right operand with element type 'f32'}}
  %r = braid.matmul %a, %b : (tensor<4x4xf32>, tensor<4xf64>) -> tensor<4xf32>
  return
}

// -----

func.func @matmul_rule2_half(%a: tensor<4x4xf16>, %b: tensor<4xf16>) {
  // expected-error @+1 {{cannot multiply 'f16'}}
  %r = braid.matmul %a, %b : (tensor<4x4xf16>, tensor<4xf16>) -> tensor<4xf16>
  return
}

// -----

func.func @matmul_rule3(%a: tensor<2x3xf32>, %b: tensor<4xf32>) {
  // expected-error @+1 {{the summed dimension has sizes 3 and 4}}
  %r = braid.matmul %a, %b : (tensor<2x3xf32>, tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @matmul_transpose_rule1(%a: tensor<4xf32>, %b: tensor<4x4xf32>) {
  // expected-error @+1 {{needs a left operand of rank 2}}
  %r = braid.matmul_transpose %a, %b : (tensor<4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @matmul_transpose_rule3(%a: tensor<2x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{the summed dimension has sizes 2 and 3}}
  %r = braid.matmul_transpose %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{gives the shape and element type of 'tensor<3x2xf32>', not of 'tensor<2x3xf32>'}}
  %r = braid.transpose %a : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @result_element(%a: f32, %b: index) {
  // expected-error @+1 {{gives the shape and element type of 'tensor<?xf32>'}}
  %r = braid.bessel_jn %a from %b to %b : (f32, index, index) -> tensor<?xf64>
  return
}

// -----

func.func @into_shape(%a: memref<2x3xf32>, %b: memref<2x3xf32>) {
  // expected-error @+1 {{gives the shape and element type of 'tensor<3x2xf32>', not of 'memref<2x3xf32>'}}
  braid.transpose %a into %b : (memref<2x3xf32>, memref<2x3xf32>) -> ()
  return
}

// -----

func.func @element_type(%a: tensor<2x2xi7>) {
  // expected-error @+1 {{operand #0 must be ranked tensor or memref of i1, }}
  %r = braid.transpose %a : (tensor<2x2xi7>) -> tensor<2x2xi7>
  return
}

// -----

func.func @no_output(%a: memref<2x2xf32>) {
  // expected-error @+1 {{needs either a result or an 'into' buffer}}
  braid.transpose %a : (memref<2x2xf32>) -> ()
  return
}

// -----

func.func @mixed(%a: tensor<2x2xf32>, %b: memref<2x2xf32>) {
  // expected-error @+1 {{cannot mix tensors and buffers}}
  braid.transpose %a into %b : (tensor<2x2xf32>, memref<2x2xf32>) -> ()
  return
}

// -----

func.func @returned_buffer(%a: memref<2x2xf32>) {
  // expected-error @+1 {{cannot return a buffer}}
  %r = braid.transpose %a : (memref<2x2xf32>) -> memref<2x2xf32>
  return
}

// -----

func.func @allocated_type(%a: memref<4xf32>, %b: i1) {
  // expected-error @+1 {{allocates a 'memref<?xf32>', not 'memref<4xf32>'}}
  %r = braid.pack %a mask %b : (memref<4xf32>, i1) -> memref<4xf32>
  return
}

// -----

func.func @rank(%a: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>, %b: index) {
  // expected-error @+1 {{supports ranks up to 15, not 16}}
  %r = braid.spread %a copies %b dim 0 : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>, index) -> tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>
  return
}

// -----

func.func @encoding(%a: tensor<2x2xf32, "csr">) {
  // expected-error @+1 {{needs tensors without an encoding}}
  %r = braid.transpose %a : (tensor<2x2xf32, "csr">) -> tensor<2x2xf32>
  return
}

// -----

func.func @layout(%a: memref<4xf32, affine_map<(i) -> (i mod 2)>>, %b: i1) {
  // expected-error @+1 {{needs strided buffers}}
  %r = braid.pack %a mask %b : (memref<4xf32, affine_map<(i) -> (i mod 2)>>, i1) -> memref<?xf32>
  return
}

// -----

func.func @lowering_tensors(%a: tensor<2x2xf32>) {
  // expected-error @+1 {{is on tensors; run --braid-bufferize first}}
  %r = braid.transpose %a : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @lowering_address_space(%a: memref<4xf32, 3>, %b: i1) {
  // expected-error @+1 {{needs buffers in the default address space}}
  %r = braid.pack %a mask %b : (memref<4xf32, 3>, i1) -> memref<?xf32>
  return
}
