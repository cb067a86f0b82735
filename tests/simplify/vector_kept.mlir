// RUN: braid-opt %s --braid-canonicalize | FileCheck %s

// Upstream's rewrites crash on these ops, make them invalid or change their
// meaning.

!V = vector<4xi32>
!M = vector<4xi1>

// CHECK-LABEL: @elements_of_two_rows
// CHECK: vector.from_elements
func.func @elements_of_two_rows(%v: vector<2x2xi32>, %i: index, %j: index) -> vector<2xi32> {
  %a = vector.extract %v[%i, 0] : i32 from vector<2x2xi32>
  %b = vector.extract %v[%j, 1] : i32 from vector<2x2xi32>
  %r = vector.from_elements %a, %b : vector<2xi32>
  return %r : vector<2xi32>
}

// CHECK-LABEL: @rows_wider_than_insertion
// CHECK: %[[ALL:.*]] = vector.insert_strided_slice
// CHECK: vector.extract_strided_slice %[[ALL]]
func.func @rows_wider_than_insertion(%part: vector<2x2xi32>, %v: vector<3x3xi32>) -> vector<2x3xi32> {
  %all = vector.insert_strided_slice %part, %v {offsets = [0, 1], strides = [1, 1]}
      : vector<2x2xi32> into vector<3x3xi32>
  %r = vector.extract_strided_slice %all {offsets = [0], sizes = [2], strides = [1]}
      : vector<3x3xi32> to vector<2x3xi32>
  return %r : vector<2x3xi32>
}

// CHECK-LABEL: @element_of_rank_0_shuffle
// CHECK: vector.shuffle
// CHECK: vector.extract
func.func @element_of_rank_0_shuffle(%a: vector<i32>, %b: vector<i32>) -> i32 {
  %pair = vector.shuffle %a, %b [1, 0] : vector<i32>, vector<i32>
  %r = vector.extract %pair[0] : i32 from vector<2xi32>
  return %r : i32
}

// CHECK-LABEL: @bitcast_of_indices
// CHECK: vector.bitcast
func.func @bitcast_of_indices() -> vector<2xi64> {
  %indices = arith.constant dense<3> : vector<2xindex>
  %r = vector.bitcast %indices : vector<2xindex> to vector<2xi64>
  return %r : vector<2xi64>
}

// CHECK-LABEL: @poison
// CHECK: vector.extract
// CHECK-COUNT-2: vector.insert
// CHECK: vector.from_elements
func.func @poison() -> (i32, !V, !V, vector<2xi32>) {
  %nowhere = arith.constant -1 : index
  %poison = ub.poison : i32
  %nine = arith.constant 9 : i32
  %table = arith.constant dense<[10, 20, 30, 40]> : !V
  %a = vector.extract %table[%nowhere] : i32 from !V
  %b = vector.insert %nine, %table[%nowhere] : i32 into !V
  %c = vector.insert %poison, %table[1] : i32 into !V
  %d = vector.from_elements %nine, %poison : vector<2xi32>
  return %a, %b, %c, %d : i32, !V, !V, vector<2xi32>
}

// CHECK-LABEL: @empty_masks
// CHECK-COUNT-2: vector.mask
func.func @empty_masks(%v: !V, %w: !V, %short: vector<2xi1>) -> !V {
  %all = arith.constant dense<true> : !M
  %a = vector.mask %all, %w { vector.yield %v : !V } : !M -> !V
  %b = vector.mask %short, %w { vector.yield %a : !V } : vector<2xi1> -> !V
  return %b : !V
}

!Strided = memref<8xi32, strided<[2]>>

// CHECK-LABEL: @strided_memory
// CHECK: vector.gather
// CHECK: vector.scatter
// CHECK: vector.maskedload
// CHECK: vector.maskedstore
// CHECK: vector.expandload
// CHECK: vector.compressstore
func.func @strided_memory(%memory: !Strided, %v: !V, %i: index) {
  %all = arith.constant dense<true> : !M
  %lanes = arith.constant dense<[0, 1, 2, 3]> : !V
  %a = vector.gather %memory[%i] [%lanes], %all, %v : !Strided, !V, !M, !V into !V
  vector.scatter %memory[%i] [%lanes], %all, %a : !Strided, !V, !M, !V
  %b = vector.maskedload %memory[%i], %all, %v : !Strided, !M, !V into !V
  vector.maskedstore %memory[%i], %all, %b : !Strided, !M, !V
  %c = vector.expandload %memory[%i], %all, %v : !Strided, !M, !V into !V
  vector.compressstore %memory[%i], %all, %c : !Strided, !M, !V
  return
}

// CHECK-LABEL: @scalable_values
// CHECK: vector.reduction
// CHECK: vector.multi_reduction
// CHECK: vector.insert
// CHECK: %[[HALVES:.*]] = vector.shape_cast
// CHECK: vector.extract %[[HALVES]][1, 0]
func.func @scalable_values(%lanes: vector<[1]xi32>, %rows: vector<[1]x4xi32>, %v: !V,
                           %long: vector<[8]xi32>) -> (i32, vector<[1]x4xi32>, i32) {
  %a = vector.reduction <add>, %lanes : vector<[1]xi32> into i32
  %b = vector.multi_reduction <add>, %lanes, %a [0] : vector<[1]xi32> to i32
  %c = vector.insert %v, %rows[0] : !V into vector<[1]x4xi32>
  %halves = vector.shape_cast %long : vector<[8]xi32> to vector<2x[4]xi32>
  %d = vector.extract %halves[1, 0] : i32 from vector<2x[4]xi32>
  return %b, %c, %d : i32, vector<[1]x4xi32>, i32
}

// CHECK-LABEL: @scalable_transfers
// CHECK-NOT: in_bounds
// CHECK: return
func.func @scalable_transfers(%from: memref<4xi32>, %to: memref<4xi32>, %pad: i32) {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %from[%c0], %pad : memref<4xi32>, vector<[4]xi32>
  vector.transfer_write %v, %to[%c0] : vector<[4]xi32>, memref<4xi32>
  return
}
