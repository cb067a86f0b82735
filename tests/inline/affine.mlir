// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s < %t
// RUN: braid-run %s | FileCheck %s --check-prefix=OUT
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

memref.global @data : memref<8xi64> = dense<[1, 2, 4, 8, 16, 32, 64, 128]>

func.func private @sum_odd_places(%n: index) -> i64 {
  %data = memref.get_global @data : memref<8xi64>
  %zero = arith.constant 0 : i64
  %sum = affine.for %i = 0 to %n iter_args(%a = %zero) -> i64 {
    %b = affine.if affine_set<(d0) : (d0 mod 2 - 1 == 0)>(%i) -> i64 {
      %x = affine.load %data[%i] : memref<8xi64>
      %next = arith.addi %a, %x : i64
      affine.yield %next : i64
    } else {
      affine.yield %a : i64
    }
    affine.yield %b : i64
  }
  return %sum : i64
}

func.func private @clear(%n: index) {
  %data = memref.get_global @data : memref<8xi64>
  %zero = arith.constant 0 : i64
  affine.parallel (%i) = (0) to (symbol(%n)) {
    affine.store %zero, %data[%i] : memref<8xi64>
  }
  return
}

// The bound is fixed for the caller too, so the loop stays affine.
// CHECK-LABEL: func @fixed_bound
// CHECK: scf.for
// CHECK: affine.for
// CHECK: affine.if
// CHECK: affine.load
func.func @fixed_bound(%n: index, %trips: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %trips step %c1 {
    %sum = func.call @sum_odd_places(%n) : (index) -> i64
    vector.print %sum : i64
  }
  return
}

// CHECK-LABEL: func @varying_bound
// CHECK-NOT: {{affine|call}}
// CHECK: return
func.func @varying_bound(%n: index) attributes {no_inline} {
  %c2 = arith.constant 2 : index
  scf.for %i = %c2 to %n step %c2 {
    %sum = func.call @sum_odd_places(%i) : (index) -> i64
    vector.print %sum : i64
    func.call @clear(%i) : (index) -> ()
  }
  return
}

// An affine loop may hold ops with effects that it knows nothing of.
// CHECK-LABEL: func @into_affine_loop
// CHECK: affine.for
// CHECK-NOT: call
// CHECK: return
func.func @into_affine_loop(%n: index) attributes {no_inline} {
  affine.for %i = 7 to %n {
    %sum = func.call @sum_odd_places(%i) : (index) -> i64
    vector.print %sum : i64
  }
  return
}

// OUT: 170
// OUT-NEXT: 42
// OUT-NEXT: 2
// OUT-NEXT: 8
// OUT-NEXT: 32
func.func @main() {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  call @fixed_bound(%c8, %c1) : (index, index) -> ()
  call @into_affine_loop(%c8) : (index) -> ()
  call @varying_bound(%c8) : (index) -> ()
  return
}
