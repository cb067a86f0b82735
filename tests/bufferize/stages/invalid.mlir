// What the verifiers of the internal dialect refuse.

// RUN: braid-opt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "braid_internal.copy"(%t) <{reason = 1 : i32}> : (tensor<4xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{requires attribute 'reason'}}
  %0 = "braid_internal.fresh"(%t) : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xi32>) {
  // expected-error @below {{operand #0 must be tensor}}
  %0 = "braid_internal.discard"(%m) : (memref<4xi32>) -> memref<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{must have exactly one use}}
  %0 = braid_internal.destination %t : tensor<4xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{needs a tensor, a memref or a task value of one, but got 'i32'}}
  %0 = braid_internal.give %x because result : i32 to i32
  return
}

// -----

func.func @f(%m: memref<4xi32>) {
  // expected-error @below {{may change only the layout and the memory space}}
  %0 = braid_internal.give %m because result : memref<4xi32> to memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<4xi32>) {
  // expected-error @below {{may change only the layout and the memory space}}
  %0 = braid_internal.give %m because result : memref<4xi32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: !async.value<memref<4xi32>>) {
  // expected-error @below {{may change only the layout and the memory space}}
  %0 = braid_internal.give %m because result : !async.value<memref<4xi32>> to memref<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{must be the only user of its operand}}
  %0 = braid_internal.take %t : tensor<4xi32>
  braid_internal.keep_alive %t : tensor<4xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{needs a tensor, a memref or a task value of one}}
  %0 = braid_internal.take %x : i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be}}
  braid_internal.keep_alive %x : i32
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{needs 2 size(s), but got 1}}
  %0 = braid_internal.alloc(%n) because growth : memref<?x?xi32>
  return
}

// -----

func.func @f(%a: memref<4xi32>, %b: memref<4xf32>) {
  // expected-error @below {{requires the same element type for all operands}}
  braid_internal.memcpy %a, %b because layout : memref<4xi32> to memref<4xf32>
  return
}

// -----

// expected-error @below {{is internal, so it needs exactly one block}}
func.func private @f() attributes {braid_internal.convention = #braid_internal.convention<>}

// -----

// expected-error @below {{has 1 argument(s) and 1 result(s), which do not fit}}
func.func private @f(%t: tensor<4xi32>) -> tensor<4xi32>
    attributes {braid_internal.convention = #braid_internal.convention<writes = [1]>} {
  return %t : tensor<4xi32>
}

// -----

// expected-error @below {{has 1 argument(s) and 1 result(s), which do not fit}}
func.func private @f(%t: tensor<4xi32>) -> tensor<4xi32>
    attributes {braid_internal.convention = #braid_internal.convention<returns = [0, 0]>} {
  return %t : tensor<4xi32>
}

// -----

// expected-error @below {{has 1 argument(s) and 1 result(s), which do not fit}}
func.func private @f(%t: tensor<4xi32>) -> tensor<4xi32>
    attributes {braid_internal.convention = #braid_internal.convention<views = [-2]>} {
  return %t : tensor<4xi32>
}

// -----

// expected-error @below {{cannot have the attribute "braid_internal.stage"}}
func.func private @f() attributes {braid_internal.stage = "prepare"}

// -----

// expected-error @below {{cannot have the attribute "braid_internal.stage"}}
module attributes {braid_internal.stage = 1} {}
