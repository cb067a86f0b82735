// RUN: braid-opt %s --braid-bufferize --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @unknown_op(%t: tensor<4xf32>) {
  // expected-error @below {{'app.use' op cannot be bufferized: it has tensors but no BufferizableOpInterface}}
  "app.use"(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
// expected-error @below {{is sparse; run --sparsification first}}
func.func @sparse(%t: tensor<4xf32, #sparse>) {
  return
}

// -----

// expected-error @below {{no memref holds '!async.token'}}
func.func @element(%t: tensor<4x!async.token>) {
  return
}

// -----

// expected-error @below {{holds a tensor inside another type}}
func.func @nested(%v: !braid.value<!braid.value<tensor<4xf32>>>) {
  return
}

// -----

// expected-error @below {{it has tensors but is in no function}}
%loose = tensor.empty() : tensor<4xf32>

// -----

// expected-error @below {{it would use the tensor in a task value after it returns}}
async.func @coroutine(%v: !async.value<tensor<4xf32>>) -> !async.token {
  %t = async.await %v : !async.value<tensor<4xf32>>
  async.return
}

// -----

func.func @unranked(%t: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @below {{cannot copy a tensor of unknown rank, as is needed because the caller owns each result}}
  return %t : tensor<*xf32>
}

// -----

// expected-note @below {{see here}}
func.func @must_be_in_place(%t: tensor<4xf32>, %dest: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{must write operand #1 in place, but the function only borrows the tensor}}
  %r = bufferization.materialize_in_destination %t in %dest : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @elementwise(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{run --convert-elementwise-to-linalg first}}
  %sum = arith.addf %t, %t : tensor<4xf32>
  return %sum : tensor<4xf32>
}

// -----

func.func @no_terminator() {
  builtin.module {
    // expected-error @below {{its block has no terminator}}
    %t = tensor.empty() : tensor<4xf32>
  }
  return
}

// -----

func.func @wider_elements(%t: tensor<4xi32>) -> tensor<4xindex> {
  // expected-error @below {{it has no form on buffers; run --convert-elementwise-to-linalg first}}
  %r = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  return %r : tensor<4xindex>
}
