// Each return of a chain goes straight to its end, with no simplifier.

// RUN: braid-opt %s --braid-inline=default-pipeline= -o %t
// RUN: FileCheck %s --implicit-check-not=cf.br < %t
// DEFINE: %{run} = braid-run %t --no-pipeline
// RUN: %{run} --arg=5 | FileCheck %s --check-prefix=OUT --match-full-lines -DVALUE=10
// RUN: %{run} --arg=15 | FileCheck %s --check-prefix=OUT --match-full-lines -DVALUE=20
// RUN: %{run} --arg=25 | FileCheck %s --check-prefix=OUT --match-full-lines -DVALUE=30
// RUN: %{run} --arg=35 | FileCheck %s --check-prefix=OUT --match-full-lines -DVALUE=35

func.func private @guard0(%x: i64) -> i64 {
  %limit = arith.constant 10 : i64
  %stop = arith.cmpi slt, %x, %limit : i64
  cf.cond_br %stop, ^early, ^late
^early:
  return %limit : i64
^late:
  %r = call @guard1(%x) : (i64) -> i64
  return %r : i64
}

func.func private @guard1(%x: i64) -> i64 {
  %limit = arith.constant 20 : i64
  %stop = arith.cmpi slt, %x, %limit : i64
  cf.cond_br %stop, ^early, ^late
^early:
  return %limit : i64
^late:
  %r = call @guard2(%x) : (i64) -> i64
  return %r : i64
}

func.func private @guard2(%x: i64) -> i64 {
  %limit = arith.constant 30 : i64
  %stop = arith.cmpi slt, %x, %limit : i64
  cf.cond_br %stop, ^early, ^late
^early:
  return %limit : i64
^late:
  return %x : i64
}

// CHECK:         cf.br ^[[END:bb[0-9]+]](
// CHECK-COUNT-3: cf.br ^[[END]](
// OUT: [[VALUE]]
func.func @main(%x: i64) -> i64 {
  %r = call @guard0(%x) : (i64) -> i64
  return %r : i64
}
