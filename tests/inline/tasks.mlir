// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s --implicit-check-not=call --implicit-check-not=private < %t
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

// RUN: braid-opt %s --convert-to-braid --braid-inline -o %t
// RUN: FileCheck %s --implicit-check-not=call --implicit-check-not=private < %t
// RUN: braid-run %t | FileCheck %s --check-prefix=OUT

memref.global @input : memref<i64> = dense<-7>

func.func private @negate_if_negative(%x: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %negative = arith.cmpi slt, %x, %zero : i64
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = arith.subi %zero, %x : i64
  return %y : i64
^keep:
  return %x : i64
}

func.func private @square_later(%x: i64) -> !async.value<i64> {
  %token, %value = async.execute -> !async.value<i64> {
    %y = arith.muli %x, %x : i64
    async.yield %y : i64
  }
  return %value : !async.value<i64>
}

func.func private @square(%x: i64) -> i64 {
  %later = call @square_later(%x) : (i64) -> !async.value<i64>
  %y = async.await %later : !async.value<i64>
  return %y : i64
}

// CHECK-LABEL: func @main
// CHECK:         {{async|braid}}.execute
// CHECK:           scf.execute_region
// CHECK:           {{async|braid}}.execute
// CHECK:           {{async|braid}}.await
// OUT: 56
func.func @main() {
  %input = memref.get_global @input : memref<i64>
  %n = memref.load %input[] : memref<i64>
  %token, %value = async.execute -> !async.value<i64> {
    %a = func.call @negate_if_negative(%n) : (i64) -> i64
    %b = func.call @square(%a) : (i64) -> i64
    %c = arith.addi %a, %b : i64
    async.yield %c : i64
  }
  %result = async.await %value : !async.value<i64>
  vector.print %result : i64
  return
}
