// Every op and type of Braid 0.1. Later releases must read this file as it is.

braid.func private @external(i32 {app.argument}) -> i32

braid.func @strands(%n: i32, %ready: !braid.token, %input: !braid.value<i32>) -> i32 attributes {no_inline} {
  %done, %later = braid.execute [%ready] (%input as %x: !braid.value<i32>) -> !braid.value<i32> {
    %y = braid.call @external(%x) {no_inline} : (i32) -> i32
    braid.yield %y : i32
  }
  braid.await %done : !braid.token
  %start = braid.await %later : !braid.value<i32>
  %last = braid.while (%i = %start) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    braid.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %twice = arith.addi %i, %i : i32
    braid.yield %twice : i32
  }
  braid.return %last : i32
}

braid.func @guards(%t: tensor<?xf64>, %m: memref<4xi8>) -> (i32, tensor<?xf64>) {
  %status, %result = braid.guard -> tensor<?xf64> {
    %s, %x, %full = braid.read status report from "in.txt" rewind (f64, %t : tensor<?xf64>)
    braid.check %s else %t : tensor<?xf64>
    braid.read (%m : memref<4xi8>)
    %w = braid.write status to "out.txt" (%x : f64, %full : tensor<?xf64>)
    braid.write to stderr (%w : i32)
    braid.yield %full : tensor<?xf64>
  }
  braid.return %status, %result : i32, tensor<?xf64>
}

braid.func @arrays(%a: tensor<2x3xf64>, %m: tensor<2x3xi1>, %v: tensor<6xf64>, %x: f64, %n: index,
                   %in: memref<4xf32>, %out: memref<4xf32>) {
  %0 = braid.cshift %a by %n dim 1 : (tensor<2x3xf64>, index) -> tensor<2x3xf64>
  %1 = braid.eoshift %a by %n boundary %x dim 0 : (tensor<2x3xf64>, index, f64) -> tensor<2x3xf64>
  %2 = braid.pack %a mask %m : (tensor<2x3xf64>, tensor<2x3xi1>) -> tensor<?xf64>
  %3 = braid.pack %a mask %m vector %v : (tensor<2x3xf64>, tensor<2x3xi1>, tensor<6xf64>) -> tensor<6xf64>
  %4 = braid.unpack %v mask %m field %x : (tensor<6xf64>, tensor<2x3xi1>, f64) -> tensor<2x3xf64>
  %5 = braid.reshape %a to [2, %n] pad %v order [1, 0] : (tensor<2x3xf64>, index, tensor<6xf64>) -> tensor<2x?xf64>
  %6 = braid.spread %v copies %n dim 0 : (tensor<6xf64>, index) -> tensor<?x6xf64>
  %7 = braid.transpose %a : (tensor<2x3xf64>) -> tensor<3x2xf64>
  %8 = braid.matmul %a, %7 : (tensor<2x3xf64>, tensor<3x2xf64>) -> tensor<2x2xf64>
  %9 = braid.matmul_transpose %a, %a : (tensor<2x3xf64>, tensor<2x3xf64>) -> tensor<3x3xf64>
  %10 = braid.bessel_jn %x from %n to %n : (f64, index, index) -> tensor<?xf64>
  %11 = braid.bessel_yn %x from %n to %n : (f64, index, index) -> tensor<?xf64>
  braid.cshift %in by %n dim 0 into %out : (memref<4xf32>, index, memref<4xf32>) -> ()
  braid.return
}
