// Tensors that reach a function, a region or a task by a side door.

// RUN: braid-opt %s --braid-bufferize | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

func.func private @show(%t: tensor<4xi64>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %v = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : tensor<4xi64>, vector<4xi64>
  vector.print %v : vector<4xi64>
  return
}

func.func private @iota() -> tensor<4xi64> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i64
    tensor.yield %x : i64
  } : tensor<4xi64>
  return %t : tensor<4xi64>
}

func.func @poke(%t: tensor<4xi64> {bufferization.writable = true}) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i64
  %r = tensor.insert %i9 into %t[%c0] : tensor<4xi64>
  return %r : tensor<4xi64>
}

func.func @shifted(%t: tensor<4xi64> {bufferization.buffer_layout = affine_map<(i)[s] -> (i + s)>}) -> tensor<4xi64> {
  return %t : tensor<4xi64>
}

func.func private @either(%pick: i1, %t: tensor<4xi64>) -> tensor<4xi64> attributes {no_inline} {
  %poke = constant @poke : (tensor<4xi64>) -> tensor<4xi64>
  %shifted = constant @shifted : (tensor<4xi64>) -> tensor<4xi64>
  %f = arith.select %pick, %poke, %shifted : (tensor<4xi64>) -> tensor<4xi64>
  %r = call_indirect %f(%t) : (tensor<4xi64>) -> tensor<4xi64>
  return %r : tensor<4xi64>
}

// CHECK:      ( 9, 1, 2, 3 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @function_values() {
  %true = arith.constant true
  %false = arith.constant false
  %t = func.call @iota() : () -> tensor<4xi64>
  %poked = call @either(%true, %t) : (i1, tensor<4xi64>) -> tensor<4xi64>
  %same = call @either(%false, %t) : (i1, tensor<4xi64>) -> tensor<4xi64>
  func.call @show(%poked) : (tensor<4xi64>) -> ()
  func.call @show(%same) : (tensor<4xi64>) -> ()
  return
}

func.func @second(%t: tensor<*xi64>) -> i64 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shape = arith.constant dense<[1, 2]> : tensor<2xindex>
  %row = tensor.reshape %t(%shape) : (tensor<*xi64>, tensor<2xindex>) -> tensor<1x2xi64>
  %x = tensor.extract %row[%c0, %c1] : tensor<1x2xi64>
  return %x : i64
}

// CHECK-NEXT: 3
func.func private @unranked_slice() {
  %t = func.call @iota() : () -> tensor<4xi64>
  %odd = tensor.extract_slice %t[1] [2] [2] : tensor<4xi64> to tensor<2xi64>
  %unranked = tensor.cast %odd : tensor<2xi64> to tensor<*xi64>
  %x = call @second(%unranked) : (tensor<*xi64>) -> i64
  vector.print %x : i64
  return
}

// CHECK-NEXT: 6
func.func private @reduction() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i0 = arith.constant 0 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %total = scf.parallel (%k) = (%c0) to (%c4) step (%c1) init (%i0) -> i64 {
    %x = tensor.extract %t[%k] : tensor<4xi64>
    scf.reduce(%x : i64) {
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      %both = tensor.from_elements %sum, %a : tensor<2xi64>
      %first = tensor.extract %both[%c0] : tensor<2xi64>
      scf.reduce.return %first : i64
    }
  }
  vector.print %total : i64
  return
}

// CHECK-NEXT: ( 0, 2, 4, 6 )
func.func private @value_in_a_group() {
  %c1 = arith.constant 1 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %group = async.create_group %c1 : !async.group
  %token, %value = async.execute -> !async.value<tensor<4xi64>> {
    %u = linalg.add ins(%t, %t : tensor<4xi64>, tensor<4xi64>) outs(%t : tensor<4xi64>) -> tensor<4xi64>
    async.yield %u : tensor<4xi64>
  }
  %rank = async.add_to_group %value, %group : !async.value<tensor<4xi64>>
  async.await_all %group
  %r = async.await %value : !async.value<tensor<4xi64>>
  func.call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK:      allocations: [[#COUNT:]]
// CHECK-NEXT: frees: [[#COUNT]]
func.func @main() {
  call @function_values() : () -> ()
  call @unranked_slice() : () -> ()
  call @reduction() : () -> ()
  call @value_in_a_group() : () -> ()
  return
}
