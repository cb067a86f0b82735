// Finds the greatest error of each function under fast math, over every
// `%stride`th float, in units in the last place of the exact result. Below the
// normal floats, that unit counts as the least normal float. A wrong NaN,
// infinity or sign of zero is an infinite error.

// RUN: braid-run %s --fast-math --arg=8191 | FileCheck %s
// CHECK-COUNT-5: {{^1 }}

!X = tensor<?xf32>
#each = affine_map<(i) -> (i)>

func.func private @get_inputs(%stride: i64) -> !X {
  %all = arith.constant 0x100000000 : i64
  %count = arith.divui %all, %stride : i64
  %size = arith.index_cast %count : i64 to index
  %empty = tensor.empty(%size) : !X
  %spread = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%empty : !X) {
  ^bb0(%unused: f32):
    %i = linalg.index 0 : index
    %number = arith.index_cast %i : index to i64
    %wide = arith.muli %number, %stride : i64
    %bits = arith.trunci %wide : i64 to i32
    %x = arith.bitcast %bits : i32 to f32
    linalg.yield %x : f32
  } -> !X
  %special = arith.constant dense<[0.0, -0.0, 1.0, 0x7F800000, 0xFF800000, 0x7FC00000]> : tensor<6xf32>
  %r = tensor.insert_slice %special into %spread[0] [6] [1] : tensor<6xf32> into !X
  return %r : !X
}

func.func private @get_error(%found: f32, %exact: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %rounded = arith.truncf %exact : f64 to f32
  %bits = arith.bitcast %rounded : f32 to i32
  %found_bits = arith.bitcast %found : f32 to i32
  %exponent_mask = arith.constant 0x7F800000 : i32
  %exponent = arith.andi %bits, %exponent_mask : i32
  %power = arith.bitcast %exponent : i32 to f32
  %wide_power = arith.extf %power : f32 to f64
  %epsilon = arith.constant 0x3E80000000000000 : f64
  %least_normal = arith.constant 0x3810000000000000 : f64
  %last_place = arith.mulf %wide_power, %epsilon : f64
  %is_subnormal = arith.cmpf oeq, %wide_power, %zero : f64
  %unit = arith.select %is_subnormal, %least_normal, %last_place : f64
  %wide = arith.extf %found : f32 to f64
  %difference = arith.subf %wide, %exact : f64
  %distance = math.absf %difference : f64
  %error = arith.divf %distance, %unit : f64

  %is_special = arith.cmpi eq, %exponent, %exponent_mask : i32
  %is_zero = arith.cmpf oeq, %exact, %zero : f64
  %must_match = arith.ori %is_special, %is_zero : i1
  %same_bits = arith.cmpi eq, %bits, %found_bits : i32
  %is_nan = arith.cmpf uno, %found, %found : f32
  %should_be_nan = arith.cmpf uno, %exact, %exact : f64
  %matches = arith.select %should_be_nan, %is_nan, %same_bits : i1
  %verdict = arith.select %matches, %zero, %infinity : f64
  %r = arith.select %must_match, %verdict, %error : f64
  return %r : f64
}

func.func private @check(%x: !X, %found: !X, %exact: (f64) -> f64, %bound: f64) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %size = tensor.dim %x, %c0 : !X
  %worst = scf.for %i = %c0 to %size step %c1 iter_args(%known = %zero) -> f64 {
    %input = tensor.extract %x[%i] : !X
    %output = tensor.extract %found[%i] : !X
    %wide = arith.extf %input : f32 to f64
    %right = func.call_indirect %exact(%wide) : (f64) -> f64
    %error = func.call @get_error(%output, %right) : (f32, f64) -> f64
    %greater = arith.maximumf %known, %error : f64
    scf.yield %greater : f64
  }
  %holds = arith.cmpf ole, %worst, %bound : f64
  braid.write (%holds : i1, %worst : f64)
  return
}

func.func private @exp(f64) -> f64
func.func private @log(f64) -> f64
func.func private @tanh(f64) -> f64
func.func private @sin(f64) -> f64
func.func private @cos(f64) -> f64

func.func @main(%stride: i64) {
  %x = call @get_inputs(%stride) : (i64) -> !X
  %exp = math.exp %x : !X
  %exact_exp = func.constant @exp : (f64) -> f64
  %exp_bound = arith.constant 6.0 : f64
  call @check(%x, %exp, %exact_exp, %exp_bound) : (!X, !X, (f64) -> f64, f64) -> ()
  %log = math.log %x : !X
  %exact_log = func.constant @log : (f64) -> f64
  %log_bound = arith.constant 1.0 : f64
  call @check(%x, %log, %exact_log, %log_bound) : (!X, !X, (f64) -> f64, f64) -> ()
  %tanh = math.tanh %x : !X
  %exact_tanh = func.constant @tanh : (f64) -> f64
  %tanh_bound = arith.constant 6.0 : f64
  call @check(%x, %tanh, %exact_tanh, %tanh_bound) : (!X, !X, (f64) -> f64, f64) -> ()
  %sin = math.sin %x : !X
  %exact_sin = func.constant @sin : (f64) -> f64
  %sin_bound = arith.constant 2.0 : f64
  call @check(%x, %sin, %exact_sin, %sin_bound) : (!X, !X, (f64) -> f64, f64) -> ()
  %cos = math.cos %x : !X
  %exact_cos = func.constant @cos : (f64) -> f64
  %cos_bound = arith.constant 2.0 : f64
  call @check(%x, %cos, %exact_cos, %cos_bound) : (!X, !X, (f64) -> f64, f64) -> ()
  return
}
