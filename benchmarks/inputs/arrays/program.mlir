// A template: benchmarks/arrays.py fills in the size, the number of runs and the op.
// Prints a checksum and seconds for each run, as baseline.f90 does.

!matrix = tensor<${n}x${n}xf64>
!row = tensor<${n}xf64>
!mask = tensor<${n}x${n}xi1>
!shifts = tensor<${n}xi32>
!list = tensor<?xf64>

func.func private @rtclock() -> f64

func.func @noise(%k: index) -> i32 {
  %factor = arith.constant 40503 : index
  %low24 = arith.constant 16777215 : index
  %c20 = arith.constant 20 : index
  %low8 = arith.constant 255 : index
  %0 = arith.muli %k, %factor : index
  %1 = arith.andi %0, %low24 : index
  %2 = arith.muli %1, %1 : index
  %3 = arith.shrui %2, %c20 : index
  %4 = arith.andi %3, %low8 : index
  %5 = arith.index_cast %4 : index to i32
  return %5 : i32
}

func.func @checksum(%values: !list) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %low10 = arith.constant 1023 : index
  %zero = arith.constant 0 : i64
  %count = tensor.dim %values, %c0 : !list
  %total = scf.for %k = %c0 to %count step %c1 iter_args(%sum = %zero) -> i64 {
    %value = tensor.extract %values[%k] : !list
    %0 = arith.fptosi %value : f64 to i64
    %1 = arith.andi %k, %low10 : index
    %2 = arith.addi %1, %c1 : index
    %3 = arith.index_cast %2 : index to i64
    %4 = arith.muli %0, %3 : i64
    %5 = arith.addi %sum, %4 : i64
    scf.yield %5 : i64
  }
  return %total : i64
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : index
  %n = arith.constant ${n} : index
  %runs = arith.constant ${runs} : index
  %one = arith.constant 1.0 : f64
  %half = arith.constant 128 : i32

  %a = tensor.generate {
  ^bb0(%i: index, %j: index):
    %k = affine.linearize_index [%i, %j] by (${n}, ${n}) : index
    %noise = func.call @noise(%k) : (index) -> i32
    %value = arith.sitofp %noise : i32 to f64
    tensor.yield %value : f64
  } : !matrix
  %row = tensor.extract_slice %a[0, 0] [1, ${n}] [1, 1] : !matrix to !row
  %limit = arith.constant dense<128.0> : !row
  %mask = tensor.generate {
  ^bb0(%i: index, %j: index):
    %k = affine.linearize_index [%i, %j] by (${n}, ${n}) : index
    %noise = func.call @noise(%k) : (index) -> i32
    %low = arith.cmpi slt, %noise, %half : i32
    tensor.yield %low : i1
  } : !mask
  %centred = arith.subf %row, %limit : !row
  %shifts = arith.fptosi %centred : !row to !shifts

  scf.for %run = %c0 to %runs step %c1 {
    %begun = func.call @rtclock() : () -> f64
    %r = ${op}
    %ended = func.call @rtclock() : () -> f64
    ${flatten}
    %checksum = func.call @checksum(%list) : (!list) -> i64
    %seconds = arith.subf %ended, %begun : f64
    vector.print %checksum : i64
    vector.print %seconds : f64
  }
  return
}
