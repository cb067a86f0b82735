// Vector ops that upstream's lowering, or a folder that it runs, gets wrong.

// RUN: braid-run %s --no-pipeline --arg=1 | FileCheck %s --match-full-lines

!V = vector<4xi32>
!M = vector<4xi1>

func.func @bitcast_of_indices() {
  %indices = arith.constant dense<3> : vector<2xindex>
  %r = vector.bitcast %indices : vector<2xindex> to vector<2xi64>
  // CHECK: ( 3, 3 )
  vector.print %r : vector<2xi64>
  return
}

func.func @elements_of_two_rows(%v: !V, %i: index, %j: index) {
  %square = vector.shape_cast %v : !V to vector<2x2xi32>
  %a = vector.extract %square[%j, 0] : i32 from vector<2x2xi32>
  %b = vector.extract %square[%i, 1] : i32 from vector<2x2xi32>
  %r = vector.from_elements %a, %b : vector<2xi32>
  // CHECK-NEXT: ( 3, 2 )
  vector.print %r : vector<2xi32>
  return
}

func.func @empty_mask(%v: !V, %w: !V) {
  %all = arith.constant dense<true> : !M
  %r = vector.mask %all, %w { vector.yield %v : !V } : !M -> !V
  // CHECK-NEXT: ( 1, 2, 3, 4 )
  vector.print %r : !V
  return
}

func.func @poison_is_not_chosen(%v: !V, %w: !V, %i: index) {
  %c0 = arith.constant 0 : index
  %nowhere = arith.constant -1 : index
  %nine = arith.constant 9 : i32
  %table = arith.constant dense<[10, 20, 30, 40]> : !V
  %isFirst = arith.cmpi eq, %i, %c0 : index
  %element = vector.extract %table[%nowhere] : i32 from !V
  %chosen = arith.select %isFirst, %nine, %element : i32
  // CHECK-NEXT: 9
  vector.print %chosen : i32
  %inserted = vector.insert %nine, %table[%nowhere] : i32 into !V
  %r = arith.select %isFirst, %v, %inserted : !V
  // CHECK-NEXT: ( 1, 2, 3, 4 )
  vector.print %r : !V
  return
}

func.func @rows_wider_than_insertion(%v: !V) {
  %zero = arith.constant dense<0> : vector<3x3xi32>
  %square = vector.shape_cast %v : !V to vector<2x2xi32>
  %all = vector.insert_strided_slice %square, %zero {offsets = [0, 1], strides = [1, 1]}
      : vector<2x2xi32> into vector<3x3xi32>
  %r = vector.extract_strided_slice %all {offsets = [0], sizes = [2], strides = [1]}
      : vector<3x3xi32> to vector<2x3xi32>
  // CHECK-NEXT: ( ( 0, 1, 2 ), ( 0, 3, 4 ) )
  vector.print %r : vector<2x3xi32>
  return
}

func.func @matrices(%v: !V, %i: index) {
  %square = vector.shape_cast %v : !V to vector<2x2xi32>
  %e:4 = vector.to_elements %square : vector<2x2xi32>
  %mixed = vector.from_elements %e#3, %e#0, %e#2, %e#1 : vector<2x2xi32>
  %inserted = vector.insert %e#3, %mixed[%i, 0] : i32 into vector<2x2xi32>
  // CHECK-NEXT: ( ( 4, 1 ), ( 4, 2 ) )
  vector.print %inserted : vector<2x2xi32>
  %sum = vector.multi_reduction <add>, %square, %mixed [] : vector<2x2xi32> to vector<2x2xi32>
  // CHECK-NEXT: ( ( 5, 3 ), ( 6, 6 ) )
  vector.print %sum : vector<2x2xi32>
  %e0 = arith.constant dense<0> : vector<2xi32>
  %scan:2 = vector.scan <add>, %square, %e0 {inclusive = true, reduction_dim = 1} : vector<2x2xi32>, vector<2xi32>
  // CHECK-NEXT: ( ( 1, 3 ), ( 3, 7 ) )
  vector.print %scan#0 : vector<2x2xi32>
  return
}

func.func @main(%one: index) {
  %zero = arith.subi %one, %one : index
  %v = arith.constant dense<[1, 2, 3, 4]> : !V
  %w = arith.constant dense<[5, 6, 7, 8]> : !V
  call @bitcast_of_indices() : () -> ()
  call @elements_of_two_rows(%v, %zero, %one) : (!V, index, index) -> ()
  call @empty_mask(%v, %w) : (!V, !V) -> ()
  call @poison_is_not_chosen(%v, %w, %zero) : (!V, !V, index) -> ()
  call @rows_wider_than_insertion(%v) : (!V) -> ()
  call @matrices(%v, %one) : (!V, index) -> ()
  return
}
