// Stock data flow passes leave valid IR with the same results.
// DEFINE: %{check} = braid-run - --arg=2 | FileCheck %s --match-full-lines
// RUN: braid-opt %s | %{check}
// RUN: braid-opt %s --int-range-optimizations | %{check}
// RUN: braid-opt %s --arith-unsigned-when-equivalent | %{check}
// RUN: braid-opt %s --sccp | %{check}
// RUN: braid-opt %s --canonicalize --cse | %{check}
// RUN: braid-opt %s --remove-dead-values | %{check}

// CHECK:      5
// CHECK-NEXT: 3
// CHECK-NEXT: 5
// CHECK-NEXT: 2.5
func.func @main(%n: i32) -> (i32, i32, i32, f32) {
  %five = arith.constant 5 : i32
  %threes = arith.constant dense<3> : vector<2xi32>
  %half = arith.constant 2.5 : f32
  %first, %a, %unused, %b = braid.execute -> (!braid.value<i32>, !braid.value<i32>, !braid.value<vector<2xi32>>) {
    braid.yield %five, %n, %threes : i32, i32, vector<2xi32>
  }
  %x = braid.await %a : !braid.value<i32>
  %lanes = braid.await %b : !braid.value<vector<2xi32>>
  %y = vector.extract %lanes[1] : i32 from vector<2xi32>

  %second, %c = braid.execute [%first] -> !braid.value<i32> {
    braid.yield %n : i32
  }
  %third, %d = braid.execute [%second] -> !braid.value<f32> {
    braid.yield %half : f32
  }
  braid.await %third : !braid.token
  %z = call @at_least_five(%c) : (!braid.value<i32>) -> i32
  %w = braid.await %d : !braid.value<f32>
  return %x, %y, %z, %w : i32, i32, i32, f32
}

// Nothing is known of %v, which must not make the payload seem to have no values.
func.func @at_least_five(%v: !braid.value<i32>) -> i32 {
  %five = arith.constant 5 : i32
  %done, %larger = braid.execute (%v as %x: !braid.value<i32>) -> !braid.value<i32> {
    %less = arith.cmpi slt, %x, %five : i32
    %y = scf.if %less -> i32 {
      scf.yield %five : i32
    } else {
      scf.yield %x : i32
    }
    braid.yield %y : i32
  }
  braid.await %done : !braid.token
  %result = braid.await %larger : !braid.value<i32>
  return %result : i32
}
