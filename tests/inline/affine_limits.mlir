// RUN: braid-opt %s --braid-inline=remarks --verify-diagnostics

func.func @vector_access(%m: memref<8xf32>, %i: index) -> vector<4xf32> {
  %v = affine.vector_load %m[%i] : memref<8xf32>, vector<4xf32>
  return %v : vector<4xf32>
}

func.func @affine_op_without_lowering(%m: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %n {
    // expected-remark @+1 {{the callee's 'affine.vector_load' might not be valid outside its affine scope}}
    func.call @vector_access(%m, %i) : (memref<8xf32>, index) -> vector<4xf32>
  }
  return
}
