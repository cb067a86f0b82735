// RUN: braid-opt %s --braid-pipeline | FileCheck %s

// Equal sums merge, and equal groups do not.
// CHECK:      %[[SIZE:.*]] = arith.addi
// CHECK-NEXT: %[[A:.*]] = async.create_group %[[SIZE]] : !async.group{{$}}
// CHECK-NEXT: %[[B:.*]] = async.create_group %[[SIZE]] : !async.group{{$}}
// CHECK-NEXT: return %[[A]], %[[B]]
func.func @groups(%n: index) -> (!async.group, !async.group) {
  %size = arith.addi %n, %n : index
  %same = arith.addi %n, %n : index
  %a = async.create_group %size : !async.group
  %b = async.create_group %same : !async.group
  return %a, %b : !async.group, !async.group
}
