// The shape of IREE's pipeline: each kernel alone, between the buffers that it is bound to, with
// temporaries on the stack and copies as linalg.copy. Constants follow in a pass on the module.

// RUN: hooks-opt %s --pass-pipeline='builtin.module(func.func(eliminate-empty-tensors,with-kernel-options,cse))' -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not='memref.alloc(' --implicit-check-not=memref.dealloc \
// RUN:   --implicit-check-not=memref.copy --implicit-check-not=memref.global
// RUN: braid-opt %t --one-shot-bufferize --canonicalize | braid-run - --no-pipeline | FileCheck %s --check-prefix=OUT
// RUN: braid-opt %t --braid-bufferize | braid-run - --no-pipeline | FileCheck %s --check-prefix=OUT
// RUN: braid-run %s | FileCheck %s --check-prefix=OUT

// OUT: ( 7, 14, 21, 28 )

!T = tensor<4xi32>
!M = memref<4xi32>
!Tile = tensor<2xi32>

// CHECK-LABEL: func.func private @dispatch(
// CHECK:         arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
// CHECK:         scf.forall
// CHECK:           memref.alloca() : memref<2xi32>
// CHECK:           linalg.mul
// CHECK:           linalg.add
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func private @dispatch(%in: !M, %out: !M) {
  %weights = arith.constant dense<[1, 2, 3, 4]> : !T
  %x = bufferization.to_tensor %in restrict : !M to !T
  %dest = bufferization.to_tensor %out restrict writable : !M to !T
  %y = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %dest) -> !T {
    %a = tensor.extract_slice %x[%i] [2] [1] : !T to !Tile
    %w = tensor.extract_slice %weights[%i] [2] [1] : !T to !Tile
    %place = tensor.extract_slice %o[%i] [2] [1] : !T to !Tile
    %empty = tensor.empty() : !Tile
    %product = linalg.mul ins(%a, %w : !Tile, !Tile) outs(%empty : !Tile) -> !Tile
    %sum = linalg.add ins(%product, %w : !Tile, !Tile) outs(%place : !Tile) -> !Tile
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %o[%i] [2] [1] : !Tile into !T
    }
  }
  bufferization.materialize_in_destination %y in writable %out : (!T, !M) -> ()
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %six = arith.constant 6 : i32
  %in = memref.alloca() : !M
  %out = memref.alloca() : !M
  linalg.fill ins(%six : i32) outs(%in : !M)
  call @dispatch(%in, %out) : (!M, !M) -> ()
  %r = vector.load %out[%c0] : !M, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
