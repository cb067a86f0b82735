// Whatever the form, the answer is right and every buffer is freed.

// RUN: braid-opt %s --braid-bufferize | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

func.func private @show(%t: tensor<4xi64>) {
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

// CHECK:      ( 0, 1, 4, 9 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @forall() {
  %t = call @iota() : () -> tensor<4xi64>
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%out = %t) -> tensor<4xi64> {
    %part = tensor.extract_slice %out[%i] [2] [1] : tensor<4xi64> to tensor<2xi64>
    %square = linalg.mul ins(%part, %part : tensor<2xi64>, tensor<2xi64>) outs(%part : tensor<2xi64>) -> tensor<2xi64>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %square into %out[%i] [2] [1] : tensor<2xi64> into tensor<4xi64>
    }
  }
  call @show(%r) : (tensor<4xi64>) -> ()
  call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// A tensor keeps the value that its memref had, and the reverse.
// CHECK-NEXT: ( 0, 1, 2, 3 )
// CHECK-NEXT: ( 0, 9, 2, 3 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @mixed() {
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i64
  %t = call @iota() : () -> tensor<4xi64>
  %m = memref.alloc() : memref<4xi64>
  bufferization.materialize_in_destination %t in writable %m : (tensor<4xi64>, memref<4xi64>) -> ()
  %before = bufferization.to_tensor %m : memref<4xi64> to tensor<4xi64>
  memref.store %nine, %m[%c1] : memref<4xi64>
  %after = bufferization.to_tensor %m : memref<4xi64> to tensor<4xi64>
  memref.dealloc %m : memref<4xi64>
  %view = bufferization.to_buffer %t : tensor<4xi64> to memref<4xi64>
  memref.store %nine, %view[%c1] : memref<4xi64>
  call @show(%before) : (tensor<4xi64>) -> ()
  call @show(%after) : (tensor<4xi64>) -> ()
  call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// Ops that allocate inside their own rewrite.
// CHECK-NEXT: ( 7, 1, 2, 7 )
// CHECK-NEXT: ( 1, 2, 1, 2 )
// CHECK-NEXT: ( 1, 2, 3, 7 )
func.func private @reshapes() {
  %seven = arith.constant 7 : i64
  %t = call @iota() : () -> tensor<4xi64>
  %middle = tensor.extract_slice %t[1] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %padded = tensor.pad %middle low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %seven : i64
  } : tensor<2xi64> to tensor<4xi64>
  call @show(%padded) : (tensor<4xi64>) -> ()
  %twice = tensor.concat dim(0) %middle, %middle : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
  call @show(%twice) : (tensor<4xi64>) -> ()
  %long = tensor.concat dim(0) %padded, %t : (tensor<4xi64>, tensor<4xi64>) -> tensor<8xi64>
  %rows = tensor.expand_shape %long [[0, 1]] output_shape [2, 4] : tensor<8xi64> into tensor<2x4xi64>
  %corner = tensor.extract_slice %rows[0, 1] [2, 2] [1, 1] : tensor<2x4xi64> to tensor<2x2xi64>
  %flat = tensor.collapse_shape %corner [[0, 1]] : tensor<2x2xi64> into tensor<4xi64>
  %end = arith.constant dense<[3, 7]> : tensor<2xi64>
  %r = tensor.insert_slice %end into %flat[2] [2] [1] : tensor<2xi64> into tensor<4xi64>
  call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// The op does not read its output, but leaves most of it as it was.
// CHECK-NEXT: ( 5, 1, 2, 5 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @diagonal() {
  %five = arith.constant 5 : i64
  %t = call @iota() : () -> tensor<4xi64>
  %square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xi64> into tensor<2x2xi64>
  %marked = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%square : tensor<2x2xi64>) {
  ^bb0(%unused: i64):
    linalg.yield %five : i64
  } -> tensor<2x2xi64>
  %flat = tensor.collapse_shape %marked [[0, 1]] : tensor<2x2xi64> into tensor<4xi64>
  call @show(%flat) : (tensor<4xi64>) -> ()
  call @show(%t) : (tensor<4xi64>) -> ()
  return
}

// Only the first two pairs of slices are apart.
// CHECK-NEXT: ( 2, 4, 2, 3 )
// CHECK-NEXT: ( 2, 4, 2, 4 )
// CHECK-NEXT: ( 2, 6, 6, 4 )
func.func private @neighbours() {
  %t = call @iota() : () -> tensor<4xi64>
  %low = tensor.extract_slice %t[0] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %high = tensor.extract_slice %t[2] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %sum = linalg.add ins(%low, %high : tensor<2xi64>, tensor<2xi64>) outs(%low : tensor<2xi64>) -> tensor<2xi64>
  %u = tensor.insert_slice %sum into %t[0] [2] [1] : tensor<2xi64> into tensor<4xi64>
  call @show(%u) : (tensor<4xi64>) -> ()
  %front = tensor.extract_slice %u[0] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %v = tensor.insert_slice %front into %u[2] [2] [1] : tensor<2xi64> into tensor<4xi64>
  call @show(%v) : (tensor<4xi64>) -> ()
  %left = tensor.extract_slice %v[0] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %middle = tensor.extract_slice %v[1] [2] [1] : tensor<4xi64> to tensor<2xi64>
  %mixed = linalg.add ins(%left, %middle : tensor<2xi64>, tensor<2xi64>) outs(%middle : tensor<2xi64>) -> tensor<2xi64>
  %w = tensor.insert_slice %mixed into %v[1] [2] [1] : tensor<2xi64> into tensor<4xi64>
  call @show(%w) : (tensor<4xi64>) -> ()
  return
}

func.func private @doubled(%t: tensor<4xi64>, %times: index) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %times, %c0 : index
  cf.cond_br %done, ^exit(%t : tensor<4xi64>), ^again
^again:
  %twice = linalg.add ins(%t, %t : tensor<4xi64>, tensor<4xi64>) outs(%t : tensor<4xi64>) -> tensor<4xi64>
  %less = arith.subi %times, %c1 : index
  %rest = call @doubled(%twice, %less) : (tensor<4xi64>, index) -> tensor<4xi64>
  cf.br ^exit(%rest : tensor<4xi64>)
^exit(%r: tensor<4xi64>):
  return %r : tensor<4xi64>
}

// Recursion, blocks, a call through a pointer, and a switch.
// CHECK-NEXT: ( 0, 8, 16, 24 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @calls(%three: index) {
  %t = call @iota() : () -> tensor<4xi64>
  %f = constant @doubled : (tensor<4xi64>, index) -> tensor<4xi64>
  %r = scf.index_switch %three -> tensor<4xi64>
  case 3 {
    %d = func.call_indirect %f(%t, %three) : (tensor<4xi64>, index) -> tensor<4xi64>
    scf.yield %d : tensor<4xi64>
  }
  default {
    scf.yield %t : tensor<4xi64>
  }
  call @show(%r) : (tensor<4xi64>) -> ()
  call @show(%t) : (tensor<4xi64>) -> ()
  return
}

func.func private @later(%t: tensor<4xi64>) -> !async.value<tensor<4xi64>> attributes {no_inline} {
  %done, %value = async.execute -> !async.value<tensor<4xi64>> {
    %r = linalg.add ins(%t, %t : tensor<4xi64>, tensor<4xi64>) outs(%t : tensor<4xi64>) -> tensor<4xi64>
    async.yield %r : tensor<4xi64>
  }
  return %value : !async.value<tensor<4xi64>>
}

// A task outlives its function and the tensor that it was started on.
// CHECK-NEXT: ( 0, 2, 4, 6 )
func.func private @tasks() {
  %t = call @iota() : () -> tensor<4xi64>
  %value = call @later(%t) : (tensor<4xi64>) -> !async.value<tensor<4xi64>>
  %r = async.await %value : !async.value<tensor<4xi64>>
  call @show(%r) : (tensor<4xi64>) -> ()
  return
}

// CHECK: allocations: [[COUNT:[1-9]|1[0-9]|2[0-6]]]
// CHECK: frees: [[COUNT]]
func.func @main() {
  %three = arith.constant 3 : index
  call @forall() : () -> ()
  call @mixed() : () -> ()
  call @reshapes() : () -> ()
  call @diagonal() : () -> ()
  call @neighbours() : () -> ()
  call @calls(%three) : (index) -> ()
  call @tasks() : () -> ()
  return
}
