"builtin.module"() ({
  "braid.func"() <{arg_attrs = [{app.argument}], function_type = (i32) -> i32, sym_name = "external", sym_visibility = "private"}> ({
  }) : () -> ()
  "braid.func"() <{function_type = (i32, !braid.token, !braid.value<i32>) -> i32, no_inline, sym_name = "strands"}> ({
  ^bb0(%arg9: i32, %arg10: !braid.token, %arg11: !braid.value<i32>):
    %15:2 = "braid.execute"(%arg10, %arg11) <{operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg14: i32):
      %20 = "braid.call"(%arg14) <{callee = @external, no_inline}> : (i32) -> i32
      "braid.yield"(%20) : (i32) -> ()
    }) : (!braid.token, !braid.value<i32>) -> (!braid.token, !braid.value<i32>)
    "braid.await"(%15#0) : (!braid.token) -> ()
    %16 = "braid.await"(%15#1) : (!braid.value<i32>) -> i32
    %17 = "braid.while"(%16) ({
    ^bb0(%arg13: i32):
      %19 = "arith.cmpi"(%arg13, %arg9) <{predicate = 2 : i64}> : (i32, i32) -> i1
      "braid.condition"(%19, %arg13) : (i1, i32) -> ()
    }, {
    ^bb0(%arg12: i32):
      %18 = "arith.addi"(%arg12, %arg12) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
      "braid.yield"(%18) : (i32) -> ()
    }) : (i32) -> i32
    "braid.return"(%17) : (i32) -> ()
  }) : () -> ()
  "braid.func"() <{function_type = (tensor<?xf64>, memref<4xi8>) -> (i32, tensor<?xf64>), sym_name = "guards"}> ({
  ^bb0(%arg7: tensor<?xf64>, %arg8: memref<4xi8>):
    %12:2 = "braid.guard"() ({
      %13:3 = "braid.read"(%arg7) <{is_array = array<i1: false, true>, path = "in.txt", report, resultSegmentSizes = array<i32: 1, 2>, rewind}> : (tensor<?xf64>) -> (i32, f64, tensor<?xf64>)
      "braid.check"(%13#0, %arg7) : (i32, tensor<?xf64>) -> ()
      "braid.read"(%arg8) <{is_array = array<i1: true>, resultSegmentSizes = array<i32: 0, 0>}> : (memref<4xi8>) -> ()
      %14 = "braid.write"(%13#1, %13#2) <{path = "out.txt"}> : (f64, tensor<?xf64>) -> i32
      "braid.write"(%14) <{to_stderr}> : (i32) -> ()
      "braid.yield"(%13#2) : (tensor<?xf64>) -> ()
    }) : () -> (i32, tensor<?xf64>)
    "braid.return"(%12#0, %12#1) : (i32, tensor<?xf64>) -> ()
  }) : () -> ()
  "braid.func"() <{function_type = (tensor<2x3xf64>, tensor<2x3xi1>, tensor<6xf64>, f64, index, memref<4xf32>, memref<4xf32>) -> (), sym_name = "arrays"}> ({
  ^bb0(%arg0: tensor<2x3xf64>, %arg1: tensor<2x3xi1>, %arg2: tensor<6xf64>, %arg3: f64, %arg4: index, %arg5: memref<4xf32>, %arg6: memref<4xf32>):
    %0 = "braid.cshift"(%arg0, %arg4) <{dim = 1 : i64}> : (tensor<2x3xf64>, index) -> tensor<2x3xf64>
    %1 = "braid.eoshift"(%arg0, %arg4, %arg3) <{dim = 0 : i64, operandSegmentSizes = array<i32: 1, 1, 1, 0>}> : (tensor<2x3xf64>, index, f64) -> tensor<2x3xf64>
    %2 = "braid.pack"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (tensor<2x3xf64>, tensor<2x3xi1>) -> tensor<?xf64>
    %3 = "braid.pack"(%arg0, %arg1, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> : (tensor<2x3xf64>, tensor<2x3xi1>, tensor<6xf64>) -> tensor<6xf64>
    %4 = "braid.unpack"(%arg2, %arg1, %arg3) : (tensor<6xf64>, tensor<2x3xi1>, f64) -> tensor<2x3xf64>
    %5 = "braid.reshape"(%arg0, %arg4, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, order = array<i64: 1, 0>, static_sizes = array<i64: 2, -9223372036854775808>}> : (tensor<2x3xf64>, index, tensor<6xf64>) -> tensor<2x?xf64>
    %6 = "braid.spread"(%arg2, %arg4) <{dim = 0 : i64}> : (tensor<6xf64>, index) -> tensor<?x6xf64>
    %7 = "braid.transpose"(%arg0) : (tensor<2x3xf64>) -> tensor<3x2xf64>
    %8 = "braid.matmul"(%arg0, %7) : (tensor<2x3xf64>, tensor<3x2xf64>) -> tensor<2x2xf64>
    %9 = "braid.matmul_transpose"(%arg0, %arg0) : (tensor<2x3xf64>, tensor<2x3xf64>) -> tensor<3x3xf64>
    %10 = "braid.bessel_jn"(%arg3, %arg4, %arg4) : (f64, index, index) -> tensor<?xf64>
    %11 = "braid.bessel_yn"(%arg3, %arg4, %arg4) : (f64, index, index) -> tensor<?xf64>
    "braid.cshift"(%arg5, %arg4, %arg6) <{dim = 0 : i64}> : (memref<4xf32>, index, memref<4xf32>) -> ()
    "braid.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

