// RUN: braid-opt %s --braid-inline=max-growth=2 | FileCheck %s
// RUN: braid-opt %s --braid-inline | not grep call

// The budget has room for about three copies. The last calls are the best.

func.func @work(%x: f32) -> f32 {
  %c1 = math.sin %x : f32
  %c2 = math.sin %c1 : f32
  %c3 = math.sin %c2 : f32
  %c4 = math.sin %c3 : f32
  %c5 = math.sin %c4 : f32
  %c6 = math.sin %c5 : f32
  %c7 = math.sin %c6 : f32
  %c8 = math.sin %c7 : f32
  %c9 = math.sin %c8 : f32
  %c10 = math.sin %c9 : f32
  %c11 = math.sin %c10 : f32
  %c12 = math.sin %c11 : f32
  return %c12 : f32
}

// CHECK-LABEL: func @first_in_the_text
// CHECK-COUNT-4: call @work
func.func @first_in_the_text(%x: f32) -> f32 {
  %a = call @work(%x) : (f32) -> f32
  %b = call @work(%a) : (f32) -> f32
  %c = call @work(%b) : (f32) -> f32
  %d = call @work(%c) : (f32) -> f32
  return %d : f32
}

// CHECK-LABEL: func @in_a_loop
// CHECK-NOT: call
func.func @in_a_loop(%x: f32, %from: index, %to: index, %step: index) -> f32 {
  %r = scf.for %i = %from to %to step %step iter_args(%a = %x) -> f32 {
    %b = func.call @work(%a) : (f32) -> f32
    %c = func.call @work(%b) : (f32) -> f32
    scf.yield %c : f32
  }
  return %r : f32
}
