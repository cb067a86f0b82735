// The body copies the tensor that a shared output starts as. Nothing reads that copy, but it must not
// be made while other threads write.

// RUN: braid-opt %s --braid-bufferize | FileCheck %s

// CHECK:      %[[START:.*]] = memref.alloc
// CHECK:      memref.alloc
// CHECK:      scf.forall
// CHECK:        memref.copy %[[START]]
func.func @f(%x: i32, %y: i32, %part: tensor<1xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %start = tensor.from_elements %x, %y : tensor<2xi32>
  %init = tensor.cast %start : tensor<2xi32> to tensor<?xi32>
  %r = scf.forall (%i) in (2) shared_outs(%out = %init) -> tensor<?xi32> {
    %unused = tensor.insert %x into %start[%c0] : tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %r : tensor<?xi32>
}
