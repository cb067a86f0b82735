// DEFINE: %{run} = braid-run --no-pipeline %s
// DEFINE: %{check} = FileCheck %s --match-full-lines --implicit-check-not={{.}} --check-prefix

// RUN: %{run} --entry=integers --arg=-7 --arg='200 : ui8' --arg=true --arg=0x10 \
// RUN:   --arg=170141183460469231731687303715884105727 | %{check}=INTEGERS
// INTEGERS: -7
// INTEGERS: 200
// INTEGERS: true
// INTEGERS: 16
// INTEGERS: 170141183460469231731687303715884105727
func.func private @integers(%a: i24, %b: ui8, %c: i1, %d: index, %e: i128)
    -> (i24, ui8, i1, index, i128) {
  return %a, %b, %c, %d, %e : i24, ui8, i1, index, i128
}

// RUN: %{run} --entry=@floats --arg=0.1 --arg=1.0e+100 --arg=1.5 --arg='(1.0, -2.5)' | %{check}=FLOATS
// FLOATS: 0.1
// FLOATS: 1.0e+100
// FLOATS: inf
// FLOATS: 1.5
// FLOATS: (1.0, -2.5)
// RUN: %{run} --entry=floats --arg=2 --arg=-1e-6 --arg=-inf --arg='(0.0, 0.0)' | %{check}=PLAIN
// PLAIN: 2.0
// PLAIN: -1.0e-06
// PLAIN: -1.0e-06
// PLAIN: -inf
// PLAIN: (0.0, 0.0)
// RUN: not %{run} --entry=floats --arg=1e39 --arg=0 --arg=0 --arg=0 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: cannot be '1e39': it is out of range
// RUN: not %{run} --entry=floats --arg=1,5 --arg=0 --arg=0 --arg=0 2>&1 | FileCheck %s --check-prefix=COMMA
// COMMA: cannot be '1,5': it is not a number
func.func @floats(%a: f32, %b: f64, %c: f16, %d: complex<f64>) -> (f32, f64, f32, f16, complex<f64>) {
  %huge = arith.truncf %b : f64 to f32
  return %a, %b, %huge, %c, %d : f32, f64, f32, f16, complex<f64>
}

// RUN: %{run} --entry=buffers --arg='dense<[[1, 2, 3], [4, 5, 6]]>' \
// RUN:   --arg='dense<[true, false]> : tensor<2xi1>' | %{check}=BUFFERS
// BUFFERS: dense<{{\[}}[2, 3], [5, 0]]> : tensor<2x2xi32>
// BUFFERS: dense<[true, false]> : tensor<2xi1>
func.func @buffers(%a: memref<2x3xi32>, %b: memref<?xi1>)
    -> (memref<2x2xi32, strided<[3, 1], offset: 1>>, memref<*xi1>) {
  %zero = arith.constant 0 : i32
  affine.store %zero, %a[1, 2] : memref<2x3xi32>
  %view = memref.subview %a[0, 1] [2, 2] [1, 1]
      : memref<2x3xi32> to memref<2x2xi32, strided<[3, 1], offset: 1>>
  %unranked = memref.cast %b : memref<?xi1> to memref<*xi1>
  return %view, %unranked : memref<2x2xi32, strided<[3, 1], offset: 1>>, memref<*xi1>
}

// RUN: %{run} --entry=degenerate --arg='dense<2.0>' --arg='dense<> : tensor<0x4xf32>' | %{check}=DEGENERATE
// DEGENERATE: dense<2.0> : tensor<f32>
// DEGENERATE: dense<> : tensor<0x4xf32>
func.func @degenerate(%a: memref<f32>, %b: memref<?x4xf32>) -> (memref<f32>, memref<?x4xf32>) {
  return %a, %b : memref<f32>, memref<?x4xf32>
}

// RUN: %{run} --entry=low_level --arg=20 | %{check}=LOW
// LOW: 40
llvm.func @low_level(%a: i32) -> i32 {
  %sum = llvm.add %a, %a : i32
  llvm.return %sum : i32
}

// RUN: %{run} --entry=threads --threads=5 | %{check}=THREADS
// THREADS: 5
func.func @threads() -> index {
  %count = async.runtime.num_worker_threads : index
  return %count : index
}
