// The casts between signless and unsigned tensors that StableHLO's lowering leaves cost nothing.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!I = tensor<4xi32>
!U = tensor<4xui32>

// RUN: %{run} --entry=around_loop --at-most=2,1 --arg=3
// CHECK: dense<[8, 8, 8, 8]> : tensor<4xi32>
func.func @around_loop(%n: index) -> !I {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = arith.constant dense<1> : !I
  %start = builtin.unrealized_conversion_cast %ones : !I to !U
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%u = %start) -> !U {
    %x = builtin.unrealized_conversion_cast %u : !U to !I
    %e = tensor.empty() : !I
    %y = linalg.add ins(%x, %x : !I, !I) outs(%e : !I) -> !I
    %next = builtin.unrealized_conversion_cast %y : !I to !U
    scf.yield %next : !U
  }
  %r = builtin.unrealized_conversion_cast %end : !U to !I
  return %r : !I
}

func.func private @set(%u: tensor<?x?xui8>, %v: i8) -> tensor<?x?xui8> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %x = builtin.unrealized_conversion_cast %u : tensor<?x?xui8> to tensor<?x?xi8>
  %y = tensor.insert %v into %x[%c0, %c0] : tensor<?x?xi8>
  %r = builtin.unrealized_conversion_cast %y : tensor<?x?xi8> to tensor<?x?xui8>
  return %r : tensor<?x?xui8>
}

// RUN: %{run} --entry=around_call --at-most=1,0 --arg=2 --arg=1 --arg=-1
// CHECK-NEXT{LITERAL}: dense<[[255, 1], [1, 1]]> : tensor<2x2xui8>
func.func @around_call(%n: index, %old: i8, %new: i8) -> tensor<?x?xui8> {
  %t = tensor.splat %old[%n, %n] : tensor<?x?xi8>
  %u = builtin.unrealized_conversion_cast %t : tensor<?x?xi8> to tensor<?x?xui8>
  %r = call @set(%u, %new) : (tensor<?x?xui8>, i8) -> tensor<?x?xui8>
  return %r : tensor<?x?xui8>
}

// RUN: %{run} --entry=cast_outlives_update --at-most=2,1 --arg=-1 --arg=0
// CHECK-NEXT: dense<[4294967295, 4294967295, 4294967295, 4294967295]> : tensor<4xui32>
// CHECK-NEXT: dense<[9, -1, -1, -1]> : tensor<4xi32>
func.func @cast_outlives_update(%v: i32, %i: index) -> (!U, !I) {
  %nine = arith.constant 9 : i32
  %t = tensor.splat %v : !I
  %u = builtin.unrealized_conversion_cast %t : !I to !U
  %changed = tensor.insert %nine into %t[%i] : !I
  return %u, %changed : !U, !I
}

// RUN: %{run} --entry=slice_in_branch --at-most=1,1 --arg='dense<[1, 2, 3, 4]>' --arg=true
// CHECK-NEXT: dense<[2, 4]> : tensor<2xui32>
// RUN: %{run} --entry=slice_in_branch --at-most=1,1 --arg='dense<[1, 2, 3, 4]>' --arg=false
// CHECK-NEXT: dense<[7, 7]> : tensor<2xui32>
func.func @slice_in_branch(%t: !I, %c: i1) -> tensor<2xui32> {
  %r = scf.if %c -> tensor<2xui32> {
    %even = tensor.extract_slice %t[1] [2] [2] : !I to tensor<2xi32>
    %u = builtin.unrealized_conversion_cast %even : tensor<2xi32> to tensor<2xui32>
    scf.yield %u : tensor<2xui32>
  } else {
    %k = arith.constant dense<7> : tensor<2xui32>
    scf.yield %k : tensor<2xui32>
  }
  return %r : tensor<2xui32>
}

// RUN: %{run} --entry=bitcast_of_rank_zero --at-most=1,0 --arg=-2
// CHECK-NEXT: dense<65534> : tensor<ui16>
func.func @bitcast_of_rank_zero(%v: i16) -> tensor<ui16> {
  %t = tensor.from_elements %v : tensor<i16>
  %u = tensor.bitcast %t : tensor<i16> to tensor<ui16>
  return %u : tensor<ui16>
}

// RUN: FileCheck %s --match-full-lines < %t
