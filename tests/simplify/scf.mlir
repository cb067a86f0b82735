// RUN: braid-run %s | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-canonicalize | braid-run - | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-inline | braid-run - | FileCheck %s --match-full-lines

// Each function is a case that one of upstream's scf rewrites gets wrong.

!T = tensor<4xi32>

// The bounds differ by more than an i8 holds.
func.func @wide_range() {
  %lower = arith.constant -100 : i8
  %upper = arith.constant 100 : i8
  %step = arith.constant 10 : i8
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %trips = scf.for %i = %lower to %upper step %step iter_args(%n = %zero) -> i32 : i8 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  // CHECK: 20
  vector.print %trips : i32
  return
}

func.func @upper_bound_wraps(%lower: i8) {
  %step = arith.constant 10 : i8
  %upper = arith.addi %lower, %step : i8
  %before = arith.constant 5 : i8
  %last = scf.for %i = %lower to %upper step %step iter_args(%seen = %before) -> i8 : i8 {
    scf.yield %i : i8
  }
  // CHECK-NEXT: 5
  vector.print %last : i8
  return
}

func.func @far_apart_bounds() {
  %lower = arith.constant 9223372036854775807 : index
  %upper = arith.constant -9223372036854775807 : index
  %step = arith.constant 2 : index
  scf.forall (%i) = (%lower) to (%upper) step (%step) {
    vector.print %i : index
  }
  scf.parallel (%i) = (%lower) to (%upper) step (%step) {
    vector.print %i : index
  }
  // CHECK-NEXT: no trips
  vector.print str "no trips\n"
  return
}

func.func private @show(%t: !T) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : !T, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @cast_outputs_in_other_order(%t: !T) {
  %seven = arith.constant dense<7> : tensor<1xi32>
  %nine = arith.constant dense<9> : tensor<1xi32>
  %init = tensor.cast %t : !T to tensor<?xi32>
  %r:2 = scf.forall (%i) in (2) shared_outs(%a = %init, %b = %init) -> (tensor<?xi32>, tensor<?xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %nine into %b[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
      tensor.parallel_insert_slice %seven into %a[%i] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  %first = tensor.cast %r#0 : tensor<?xi32> to !T
  %second = tensor.cast %r#1 : tensor<?xi32> to !T
  // CHECK-NEXT: ( 7, 7, 3, 4 )
  // CHECK-NEXT: ( 9, 9, 3, 4 )
  call @show(%first) : (!T) -> ()
  call @show(%second) : (!T) -> ()
  return
}

func.func @one_trip_in_other_order(%t: !T) {
  %seven = arith.constant dense<7> : tensor<1xi32>
  %nine = arith.constant dense<9> : tensor<1xi32>
  %r:2 = scf.forall (%i) in (1) shared_outs(%a = %t, %b = %t) -> (!T, !T) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %nine into %b[%i] [1] [1] : tensor<1xi32> into !T
      tensor.parallel_insert_slice %seven into %a[%i] [1] [1] : tensor<1xi32> into !T
    }
  }
  // CHECK-NEXT: ( 7, 2, 3, 4 )
  // CHECK-NEXT: ( 9, 2, 3, 4 )
  call @show(%r#0) : (!T) -> ()
  call @show(%r#1) : (!T) -> ()
  return
}

func.func @one_trip_inserts_twice(%t: !T) {
  %seven = arith.constant dense<7> : tensor<1xi32>
  %r = scf.forall (%i) in (1) shared_outs(%a = %t) -> !T {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %seven into %a[0] [1] [1] : tensor<1xi32> into !T
      tensor.parallel_insert_slice %seven into %a[2] [1] [1] : tensor<1xi32> into !T
    }
  }
  // CHECK-NEXT: ( 7, 2, 7, 4 )
  call @show(%r) : (!T) -> ()
  return
}

func.func @shared_output_is_inserted(%t: !T) {
  %seven = arith.constant dense<7> : tensor<1xi32>
  %r:2 = scf.forall (%i) in (3) shared_outs(%a = %seven, %b = %t) -> (tensor<1xi32>, !T) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %b[%i] [1] [1] : tensor<1xi32> into !T
    }
  }
  // CHECK-NEXT: ( 7, 7, 7, 4 )
  call @show(%r#1) : (!T) -> ()
  return
}

func.func @inner_condition_is_poison(%outer: i1) {
  %inner = ub.poison : i1
  scf.if %outer {
    scf.if %inner {
      vector.print str "taken\n"
    }
  }
  // CHECK-NEXT: not taken
  vector.print str "not taken\n"
  return
}

func.func @main() {
  %false = arith.constant false
  %high = arith.constant 120 : i8
  %t = arith.constant dense<[1, 2, 3, 4]> : !T
  call @wide_range() : () -> ()
  call @upper_bound_wraps(%high) : (i8) -> ()
  call @far_apart_bounds() : () -> ()
  call @cast_outputs_in_other_order(%t) : (!T) -> ()
  call @one_trip_in_other_order(%t) : (!T) -> ()
  call @one_trip_inserts_twice(%t) : (!T) -> ()
  call @shared_output_is_inserted(%t) : (!T) -> ()
  call @inner_condition_is_poison(%false) : (i1) -> ()
  return
}
