// Sizes that disagree at run time stop the program with the position, the op and the shapes.

// DEFINE: %{run} = not braid-run %s 2>&1 --entry
// DEFINE: %{matrix} = --arg='dense<1.0> : tensor<2x3xf32>'
// DEFINE: %{pair} = --arg='dense<1.0> : tensor<2xf32>'
// DEFINE: %{empty} = --arg='dense<> : tensor<0xf32>'
// DEFINE: %{mask} = --arg='dense<true> : tensor<2x3xi1>'

!m = tensor<?x?xf32>
!v = tensor<?xf32>
!mask = tensor<?x?xi1>

// RUN: %{run} cshift %{matrix} --arg='dense<1> : tensor<2xi32>' | FileCheck %s --check-prefix=CSHIFT
func.func @cshift(%a: !m, %s: tensor<?xi32>) -> !m {
  // CSHIFT: errors.mlir:[[@LINE+1]]: error: braid.cshift: the shift has shape [2], but an array of shape [2, 3] needs [3]
  %r = braid.cshift %a by %s dim 0 : (!m, tensor<?xi32>) -> !m
  return %r : !m
}

// RUN: %{run} eoshift %{matrix} --arg=1 %{pair} | FileCheck %s --check-prefix=EOSHIFT
func.func @eoshift(%a: !m, %s: i8, %b: !v) -> !m {
  // EOSHIFT: :[[@LINE+1]]: error: braid.eoshift: the boundary has shape [2], but an array of shape [2, 3] needs [3]
  %r = braid.eoshift %a by %s boundary %b dim 0 : (!m, i8, !v) -> !m
  return %r : !m
}

// RUN: %{run} pack %{matrix} --arg='dense<true> : tensor<3x2xi1>' %{pair} | FileCheck %s --check-prefix=MASK
// RUN: %{run} pack %{matrix} %{mask} %{pair} | FileCheck %s --check-prefix=PACK
func.func @pack(%a: !m, %mask: !mask, %v: !v) -> !v {
  // MASK: :[[@LINE+2]]: error: braid.pack: the mask has shape [3, 2], but an array of shape [2, 3] needs [2, 3]
  // PACK: :[[@LINE+1]]: error: braid.pack: the vector has shape [2], but the mask of shape [2, 3] selects 6 elements
  %r = braid.pack %a mask %mask vector %v : (!m, !mask, !v) -> !v
  return %r : !v
}

// RUN: %{run} claim %{matrix} %{mask} | FileCheck %s --check-prefix=CLAIM
func.func @claim(%a: !m, %mask: !mask) -> tensor<4xf32> {
  // CLAIM: :[[@LINE+1]]: error: braid.pack: the result has shape [4], but the operands give [6]
  %r = braid.pack %a mask %mask : (!m, !mask) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// RUN: %{run} unpack %{pair} %{mask} --arg='dense<1.0> : tensor<2x2xf32>' | FileCheck %s --check-prefix=FIELD
// RUN: %{run} unpack %{pair} %{mask} %{matrix} | FileCheck %s --check-prefix=UNPACK
func.func @unpack(%v: !v, %mask: !mask, %field: !m) -> !m {
  // FIELD: :[[@LINE+2]]: error: braid.unpack: the field has shape [2, 2], but a mask of shape [2, 3] needs [2, 3]
  // UNPACK: :[[@LINE+1]]: error: braid.unpack: the vector has shape [2], but the mask of shape [2, 3] selects 6 elements
  %r = braid.unpack %v mask %mask field %field : (!v, !mask, !m) -> !m
  return %r : !m
}

// RUN: %{run} reshape %{pair} --arg=3 %{empty} | FileCheck %s --check-prefix=SMALL
// RUN: %{run} reshape %{pair} --arg=-3 %{pair} | FileCheck %s --check-prefix=NEGATIVE
// RUN: braid-opt %s --braid-pipeline --braid-to-llvm | not braid-run - --no-pipeline --entry=huge 2>&1 | FileCheck %s --check-prefix=HUGE
func.func @reshape(%v: !v, %n: index, %pad: !v) -> !m {
  // SMALL: :[[@LINE+3]]: error: braid.reshape: the source of shape [2] is too small for the shape [3, 3], and the pad has shape [0]
  // NEGATIVE: :[[@LINE+2]]: error: braid.reshape: the shape [-3, -3] has a negative size
  // HUGE: :[[@LINE+1]]: error: braid.reshape: no memory for a result of shape [4294967296, 4294967296]
  %r = braid.reshape %v to [%n, %n] pad %pad : (!v, index, index, !v) -> !m
  return %r : !m
}

func.func @huge() {
  %n = arith.constant 4294967296 : index
  %pair = arith.constant dense<1.0> : tensor<2xf32>
  %v = tensor.cast %pair : tensor<2xf32> to !v
  %r = call @reshape(%v, %n, %v) {no_inline} : (!v, index, !v) -> !m
  return
}

// RUN: %{run} matmul %{matrix} %{pair} | FileCheck %s --check-prefix=MATMUL
func.func @matmul(%a: !m, %v: !v) -> !v {
  // MATMUL: :[[@LINE+1]]: error: braid.matmul: cannot multiply shapes [2, 3] and [2]: the summed dimension has sizes 3 and 2
  %r = braid.matmul %a, %v : (!m, !v) -> !v
  return %r : !v
}

// RUN: %{run} bessel --arg=1.0 --arg=-1 --arg=2 | FileCheck %s --check-prefix=BESSEL
func.func @bessel(%x: f32, %first: index, %last: index) -> !v {
  // BESSEL: :[[@LINE+1]]: error: braid.bessel_yn: the orders are -1 to 2, but must be from 0 to 2147483647
  %r = braid.bessel_yn %x from %first to %last : (f32, index, index) -> !v
  return %r : !v
}
