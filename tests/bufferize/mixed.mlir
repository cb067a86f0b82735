// Where tensors meet memrefs and globals of the program's own.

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

// CHECK:      ( 1, 1, 1, 1 )
func.func private @written_through_a_view() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i64
  %i9 = arith.constant 9 : i64
  %m = memref.alloc() : memref<4xi64>
  linalg.fill ins(%i1 : i64) outs(%m : memref<4xi64>)
  %half = memref.subview %m[0] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1]>>
  %t = bufferization.to_tensor %m restrict : memref<4xi64> to tensor<4xi64>
  memref.store %i9, %half[%c0] : memref<2xi64, strided<[1]>>
  func.call @show(%t) : (tensor<4xi64>) -> ()
  memref.dealloc %m : memref<4xi64>
  return
}

// CHECK-NEXT: ( 2, 2, 2, 2 )
func.func private @written_through_the_base() {
  %c0 = arith.constant 0 : index
  %i2 = arith.constant 2 : i64
  %i9 = arith.constant 9 : i64
  %m = memref.alloc() : memref<2x2xi64>
  linalg.fill ins(%i2 : i64) outs(%m : memref<2x2xi64>)
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x2xi64> into memref<4xi64>
  %t = bufferization.to_tensor %flat restrict : memref<4xi64> to tensor<4xi64>
  memref.store %i9, %m[%c0, %c0] : memref<2x2xi64>
  memref.dealloc %m : memref<2x2xi64>
  func.call @show(%t) : (tensor<4xi64>) -> ()
  return
}

memref.global "private" @state : memref<4xi64> = dense<3>

func.func private @change_state() attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i64
  %m = memref.get_global @state : memref<4xi64>
  memref.store %i9, %m[%c0] : memref<4xi64>
  return
}

// CHECK-NEXT: ( 3, 3, 3, 3 )
func.func private @written_by_a_callee() {
  %m = memref.get_global @state : memref<4xi64>
  %t = bufferization.to_tensor %m restrict : memref<4xi64> to tensor<4xi64>
  call @change_state() : () -> ()
  func.call @show(%t) : (tensor<4xi64>) -> ()
  return
}

func.func private @on_stack(%x: i64) -> tensor<4xi64> attributes {no_inline} {
  %m = memref.alloca() : memref<4xi64>
  linalg.fill ins(%x : i64) outs(%m : memref<4xi64>)
  %t = bufferization.to_tensor %m restrict writable : memref<4xi64> to tensor<4xi64>
  return %t : tensor<4xi64>
}

// CHECK-NEXT: ( 4, 4, 4, 4 )
// CHECK-NEXT: ( 5, 5, 5, 5 )
func.func private @returned_from_the_stack() {
  %i4 = arith.constant 4 : i64
  %i5 = arith.constant 5 : i64
  %a = call @on_stack(%i4) : (i64) -> tensor<4xi64>
  %b = call @on_stack(%i5) : (i64) -> tensor<4xi64>
  func.call @show(%a) : (tensor<4xi64>) -> ()
  func.call @show(%b) : (tensor<4xi64>) -> ()
  return
}

func.func private @release(%m: memref<4xi64>) attributes {no_inline} {
  memref.dealloc %m : memref<4xi64>
  return
}

func.func private @duplicate(%m: memref<4xi64>) -> memref<4xi64> attributes {no_inline} {
  %copy = memref.alloc() : memref<4xi64>
  cf.br ^next
^next:
  memref.copy %m, %copy : memref<4xi64> to memref<4xi64>
  return %copy : memref<4xi64>
}

// One buffer is the callee's to free, and the other is only read.
// CHECK-NEXT: 3
func.func private @passed_to_callees() {
  %c3 = arith.constant 3 : index
  %t = func.call @iota() : () -> tensor<4xi64>
  %given = bufferization.to_buffer %t : tensor<4xi64> to memref<4xi64>
  call @release(%given) : (memref<4xi64>) -> ()
  %lent = bufferization.to_buffer %t : tensor<4xi64> to memref<4xi64>
  %copy = call @duplicate(%lent) : (memref<4xi64>) -> memref<4xi64>
  %x = memref.load %copy[%c3] : memref<4xi64>
  vector.print %x : i64
  memref.dealloc %copy : memref<4xi64>
  return
}

// CHECK-NEXT: 2
func.func private @selected_and_read_by_a_task() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %u = linalg.add ins(%t, %t : tensor<4xi64>, tensor<4xi64>) outs(%t : tensor<4xi64>) -> tensor<4xi64>
  %a = bufferization.to_buffer %t : tensor<4xi64> to memref<4xi64>
  %b = bufferization.to_buffer %u : tensor<4xi64> to memref<4xi64>
  %first = memref.load %a[%c0] : memref<4xi64>
  %pick = arith.cmpi ne, %first, %i0 : i64
  %m = arith.select %pick, %a, %b : memref<4xi64>
  %token = async.execute {
    %x = memref.load %m[%c1] : memref<4xi64>
    vector.print %x : i64
    async.yield
  }
  async.await %token : !async.token
  return
}

// CHECK-NEXT: ( 9, 1, 2, 3 )
// CHECK-NEXT: ( 0, 1, 2, 3 )
func.func private @there_and_back() {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i64
  %t = func.call @iota() : () -> tensor<4xi64>
  %m = bufferization.to_buffer %t read_only : tensor<4xi64> to memref<4xi64>
  %back = bufferization.to_tensor %m restrict writable : memref<4xi64> to tensor<4xi64>
  %changed = tensor.insert %i9 into %t[%c0] : tensor<4xi64>
  func.call @show(%changed) : (tensor<4xi64>) -> ()
  func.call @show(%back) : (tensor<4xi64>) -> ()
  return
}

ml_program.global private mutable @weights(dense<[1, 2, 3, 4]> : tensor<4xi64>) : tensor<4xi64>

// CHECK-NEXT: ( 1, 2, 3, 4 )
// CHECK-NEXT: ( 2, 4, 6, 8 )
func.func private @global_tensor() {
  %old = ml_program.global_load @weights : tensor<4xi64>
  %doubled = linalg.add ins(%old, %old : tensor<4xi64>, tensor<4xi64>) outs(%old : tensor<4xi64>) -> tensor<4xi64>
  ml_program.global_store @weights = %doubled : tensor<4xi64>
  %new = ml_program.global_load @weights : tensor<4xi64>
  func.call @show(%old) : (tensor<4xi64>) -> ()
  func.call @show(%new) : (tensor<4xi64>) -> ()
  return
}

// CHECK:      allocations: [[#COUNT:]]
// CHECK-NEXT: frees: [[#COUNT]]
func.func @main() {
  call @written_through_a_view() : () -> ()
  call @written_through_the_base() : () -> ()
  call @written_by_a_callee() : () -> ()
  call @returned_from_the_stack() : () -> ()
  call @passed_to_callees() : () -> ()
  call @selected_and_read_by_a_task() : () -> ()
  call @there_and_back() : () -> ()
  call @global_tensor() : () -> ()
  return
}
