// RUN: braid-opt %s --braid-to-llvm --split-input-file --verify-diagnostics

// expected-error @below {{cannot lower a value of type 'tensor<2xf32>' to LLVM; run --braid-pipeline first}}
func.func @tensors(%x: tensor<2xf32>) {
  return
}

// -----

func.func @foreign(%x: i32) -> i32 {
  // expected-error @below {{'emitc.add' op has no lowering to LLVM in --braid-to-llvm}}
  %y = emitc.add %x, %x : (i32, i32) -> i32
  return %y : i32
}

// -----

func.func @unranked(%x: memref<*xf32>) {
  // expected-error @below {{a task cannot return an unranked memref}}
  %done, %y = async.execute -> !async.value<memref<*xf32>> {
    async.yield %x : memref<*xf32>
  }
  %z = async.await %y : !async.value<memref<*xf32>>
  return
}

// -----

func.func @unstorable(%x: tuple<i32>) {
  // expected-error @below {{a value of type 'tuple<i32>' cannot enter or leave a task}}
  %done, %y = async.execute -> !async.value<tuple<i32>> {
    async.yield %x : tuple<i32>
  }
  async.await %done : !async.token
  return
}

// -----

func.func @half_lowered() {
  // expected-error @below {{'async.coro.id' op belongs to upstream's lowering of tasks}}
  %id = async.coro.id
  return
}

// -----

// expected-error @below {{'braidAwait' is needed as a runtime function}}
func.func @braidAwait(%token: !async.token) {
  // expected-note @below {{the runtime function is called for this}}
  async.await %token : !async.token
  return
}
