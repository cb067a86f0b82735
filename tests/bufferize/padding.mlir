// A tensor that is only computed to be padded is computed inside its padding.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xi32>

// RUN: %{run} --entry=computed_inside --at-most=1,0 --arg='dense<[[1, 2], [3, 4]]>' --arg=9
// CHECK{LITERAL}: dense<[[9, 9, 9, 9], [2, 4, 9, 9], [6, 8, 9, 9]]> : tensor<3x4xi32>
func.func @computed_inside(%t: tensor<2x2xi32>, %v: i32) -> tensor<3x4xi32> {
  %e = tensor.empty() : tensor<2x2xi32>
  %sum = linalg.add ins(%t, %t : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = tensor.pad %sum low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : i32
  } : tensor<2x2xi32> to tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}

// RUN: %{run} --entry=source_stays_in_use --at-most=2,1 --arg='dense<[1, 2, 3, 4]>'
// CHECK-NEXT: dense<[0, 2, 4, 6, 8]> : tensor<5xi32>
// CHECK-NEXT: dense<[2, 4, 6, 8]> : tensor<4xi32>
func.func @source_stays_in_use(%t: !T) -> (tensor<5xi32>, !T) {
  %e = tensor.empty() : !T
  %sum = linalg.add ins(%t, %t : !T, !T) outs(%e : !T) -> !T
  %r = tensor.pad %sum low[1] high[0] {
  ^bb0(%i: index):
    %zero = arith.constant 0 : i32
    tensor.yield %zero : i32
  } : !T to tensor<5xi32>
  return %r, %sum : tensor<5xi32>, !T
}

// Each element becomes the sum of its neighbours. No iteration copies.
// RUN: %{run} --entry=stencil --at-most=3,2 --arg='dense<[1, 0, 0, 0]>' --arg=0 --arg=5
// CHECK-NEXT: dense<[0, 5, 0, 3]> : tensor<4xi32>
// RUN: %{run} --entry=stencil --at-most=3,2 --arg='dense<[1, 0, 0, 0]>' --arg=1 --arg=1
// CHECK-NEXT: dense<[1, 1, 0, 1]> : tensor<4xi32>
// RUN: %{run} --entry=stencil --at-most=3,2 --arg='dense<[1, 0, 0, 0]>' --arg=1 --arg=0
// CHECK-NEXT: dense<[1, 0, 0, 0]> : tensor<4xi32>
func.func @stencil(%start: !T, %edge: i32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%t = %start) -> !T {
    %wide = tensor.pad %t low[1] high[1] {
    ^bb0(%i: index):
      tensor.yield %edge : i32
    } : !T to tensor<6xi32>
    %left = tensor.extract_slice %wide[0] [4] [1] : tensor<6xi32> to !T
    %right = tensor.extract_slice %wide[2] [4] [1] : tensor<6xi32> to !T
    %e = tensor.empty() : !T
    %sum = linalg.add ins(%left, %right : !T, !T) outs(%e : !T) -> !T
    scf.yield %sum : !T
  }
  return %r : !T
}

// RUN: %{run} --entry=stencil_in_while --at-most=3,2 --arg='dense<[1, 0, 0, 0]>' --arg=5
// CHECK-NEXT: dense<[0, 5, 0, 3]> : tensor<4xi32>
func.func @stencil_in_while(%start: !T, %limit: i32) -> !T {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.while (%t = %start) : (!T) -> !T {
    %x = tensor.extract %t[%c1] : !T
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %t : !T
  } do {
  ^bb0(%t: !T):
    %wide = tensor.pad %t low[1] high[1] {
    ^bb0(%i: index):
      tensor.yield %zero : i32
    } : !T to tensor<6xi32>
    %left = tensor.extract_slice %wide[0] [4] [1] : tensor<6xi32> to !T
    %right = tensor.extract_slice %wide[2] [4] [1] : tensor<6xi32> to !T
    %e = tensor.empty() : !T
    %sum = linalg.add ins(%left, %right : !T, !T) outs(%e : !T) -> !T
    scf.yield %sum : !T
  }
  return %r : !T
}

// The padding of one iteration is not that of the one before.
// RUN: %{run} --entry=padding_varies --at-most=3,4 --arg='dense<0>' --arg=3
// CHECK-NEXT: dense<[2, 1, 1, 2]> : tensor<4xi32>
func.func @padding_varies(%start: !T, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%t = %start) -> !T {
    %edge = arith.index_cast %k : index to i32
    %wide = tensor.pad %t low[1] high[1] {
    ^bb0(%i: index):
      tensor.yield %edge : i32
    } : !T to tensor<6xi32>
    %left = tensor.extract_slice %wide[0] [4] [1] : tensor<6xi32> to !T
    %right = tensor.extract_slice %wide[2] [4] [1] : tensor<6xi32> to !T
    %e = tensor.empty() : !T
    %sum = linalg.add ins(%left, %right : !T, !T) outs(%e : !T) -> !T
    scf.yield %sum : !T
  }
  return %r : !T
}

// RUN: %{run} --entry=dynamic_amount_and_value --at-most=2,1 --arg=2 --arg=7
// CHECK-NEXT: dense<[0, 1, 7, 7, 4]> : tensor<5xindex>
func.func @dynamic_amount_and_value(%n: index, %v: index) -> tensor<?xindex> {
  %e = tensor.empty(%n) : tensor<?xindex>
  %t = linalg.fill ins(%v : index) outs(%e : tensor<?xindex>) -> tensor<?xindex>
  %r = tensor.pad %t low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex> to tensor<?xindex>
  return %r : tensor<?xindex>
}

// RUN: %{run} --entry=other_elements --at-most=3,1 --arg=true --arg='dense<3>'
// CHECK-NEXT: dense<[false, true, true, false]> : tensor<4xi1>
// CHECK-NEXT: dense<[3, 3, 3, 3]> : tensor<4xui8>
// CHECK-NEXT: dense<[(0.0, 5.0), (1.0, 2.0), (1.0, 2.0)]> : tensor<3xcomplex<f32>>
func.func @other_elements(%b: i1, %u: tensor<2xui8>) -> (tensor<4xi1>, tensor<4xui8>, tensor<3xcomplex<f32>>) {
  %e = tensor.empty() : tensor<2xi1>
  %f = linalg.fill ins(%b : i1) outs(%e : tensor<2xi1>) -> tensor<2xi1>
  %p = tensor.pad %f nofold low[1] high[1] { ^bb0(%i: index):
    %no = arith.constant false
    tensor.yield %no : i1 } : tensor<2xi1> to tensor<4xi1>
  %eu = tensor.empty() : tensor<2xui8>
  %c = linalg.copy ins(%u : tensor<2xui8>) outs(%eu : tensor<2xui8>) -> tensor<2xui8>
  %c0 = arith.constant 0 : index
  %x = tensor.extract %u[%c0] : tensor<2xui8>
  %q = tensor.pad %c low[1] high[1] { ^bb0(%i: index):
    tensor.yield %x : ui8 } : tensor<2xui8> to tensor<4xui8>
  %z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %ez = tensor.empty() : tensor<2xcomplex<f32>>
  %fz = tensor.insert %z into %ez[%c0] : tensor<2xcomplex<f32>>
  %c1 = arith.constant 1 : index
  %gz = tensor.insert %z into %fz[%c1] : tensor<2xcomplex<f32>>
  %r = tensor.pad %gz low[1] high[0] { ^bb0(%i: index):
    %y = complex.constant [0.0 : f32, 5.0 : f32] : complex<f32>
    tensor.yield %y : complex<f32> } : tensor<2xcomplex<f32>> to tensor<3xcomplex<f32>>
  return %p, %q, %r : tensor<4xi1>, tensor<4xui8>, tensor<3xcomplex<f32>>
}

// RUN: FileCheck %s --match-full-lines < %t
