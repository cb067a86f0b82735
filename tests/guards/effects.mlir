// No pass moves an effect or a trap across a check, or drops a check.
// DEFINE: %{stock} = --inline --sccp --loop-invariant-code-motion --loop-invariant-subset-hoisting \
// DEFINE:   --control-flow-sink --cse --mem2reg --canonicalize
// RUN: braid-run %s | FileCheck %s --match-full-lines
// RUN: braid-opt %s %{stock} | braid-run - | FileCheck %s --match-full-lines
// RUN: braid-opt %s --braid-lower-guards %{stock} | braid-run - | FileCheck %s --match-full-lines
// RUN: braid-opt %s %{stock} | FileCheck %s --check-prefix=ORDER

// The division is invariant, and would trap before the loop.
// ORDER-LABEL: @divide
// ORDER: braid.check
// ORDER-NEXT: arith.divsi
func.func @divide(%n: i32, %d: i32) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %status, %total = braid.guard -> i32 {
    %r = scf.for %i = %zero to %n step %one iter_args(%sum = %zero) -> i32 : i32 {
      %isZero = arith.cmpi eq, %d, %zero : i32
      %bad = arith.extui %isZero : i1 to i32
      braid.check %bad else %n : i32
      %q = arith.divsi %n, %d : i32
      %next = arith.addi %sum, %q : i32
      scf.yield %next : i32
    }
    braid.yield %r : i32
  }
  braid.write (%status : i32, %total : i32)
  return
}

// The loop has no result and would never end; the first store looks dead.
func.func @leave(%s: i32) attributes {no_inline} {
  %true = arith.constant true
  %five = arith.constant 5 : i32
  %cell = memref.alloca() : memref<i32>
  %unused = braid.guard {
    memref.store %s, %cell[] : memref<i32>
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      braid.check %s
      scf.yield
    }
    memref.store %five, %cell[] : memref<i32>
    braid.yield
  }
  braid.write (%cell : memref<i32>)
  return
}

// What the guard yields is constant, but its result is not.
func.func @constant(%s: i32) attributes {no_inline} {
  %five = arith.constant 5 : i32
  %six = arith.constant 6 : i32
  %status, %x = braid.guard -> i32 {
    braid.check %s else %six : i32
    braid.yield %five : i32
  }
  braid.write (%x : i32)
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  // CHECK: 1 3
  call @divide(%three, %zero) : (i32, i32) -> ()
  // CHECK-NEXT: 0 3
  call @divide(%three, %three) : (i32, i32) -> ()
  // CHECK-NEXT: 3
  call @leave(%three) : (i32) -> ()
  // CHECK-NEXT: 6
  call @constant(%three) : (i32) -> ()
  // CHECK-NEXT: 5
  call @constant(%zero) : (i32) -> ()
  return
}
