// A large region is simplified on its own first, and still ends up canonical.

// RUN: braid-opt %s --braid-inline=max-growth=0 -o %t
// RUN: FileCheck %s --implicit-check-not=cf. --implicit-check-not=execute_region < %t
// RUN: braid-opt %t --canonicalize | diff - %t
// RUN: braid-run %s --no-pipeline --arg=2 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-run %t --no-pipeline --arg=2 | FileCheck %s --check-prefix=OUT --match-full-lines

func.func private @step(%x: i64, %c: i1) -> i64 {
  cf.cond_br %c, ^up, ^down
^up:
  %one = arith.constant 1 : i64
  %more = arith.addi %x, %one : i64
  return %more : i64
^down:
  %square = arith.muli %x, %x : i64
  return %square : i64
}

func.func private @four(%v0: i64, %c: i1) -> i64 attributes {always_inline} {
  %v1 = call @step(%v0, %c) : (i64, i1) -> i64
  %v2 = call @step(%v1, %c) : (i64, i1) -> i64
  %v3 = call @step(%v2, %c) : (i64, i1) -> i64
  %v4 = call @step(%v3, %c) : (i64, i1) -> i64
  return %v4 : i64
}

func.func private @sixteen(%v0: i64, %c: i1) -> i64 attributes {always_inline} {
  %v1 = call @four(%v0, %c) : (i64, i1) -> i64
  %v2 = call @four(%v1, %c) : (i64, i1) -> i64
  %v3 = call @four(%v2, %c) : (i64, i1) -> i64
  %v4 = call @four(%v3, %c) : (i64, i1) -> i64
  return %v4 : i64
}

func.func private @eighty(%v0: i64, %c: i1) -> i64 attributes {always_inline} {
  %v1 = call @sixteen(%v0, %c) : (i64, i1) -> i64
  %v2 = call @sixteen(%v1, %c) : (i64, i1) -> i64
  %v3 = call @sixteen(%v2, %c) : (i64, i1) -> i64
  %v4 = call @sixteen(%v3, %c) : (i64, i1) -> i64
  %v5 = call @sixteen(%v4, %c) : (i64, i1) -> i64
  return %v5 : i64
}

// CHECK:      %[[EIGHTY:.*]] = arith.constant 80 : i64
// CHECK:      scf.for {{.*}} iter_args(%[[X:.*]] = %
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[X]], %[[EIGHTY]]
// CHECK-NEXT:   scf.yield %[[NEXT]]
// OUT: 160
func.func @main(%trips: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %true = arith.constant true
  %r = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %zero) -> i64 {
    %next = func.call @eighty(%x, %true) : (i64, i1) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}
