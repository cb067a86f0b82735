// DEFINE: %{goal} = speed
// DEFINE: %{calls} = braid-opt %s --braid-inline="max-cost=6 goal=%{goal}" | grep 'call @' | FileCheck %s --implicit-check-not=call
// DEFINE: %{run} = braid-opt %s --braid-inline=goal=%{goal} | braid-run - --no-pipeline --arg=0.5 | diff - %t

// RUN: braid-run %s --no-pipeline --arg=0.5 > %t
// RUN: %{calls} --check-prefixes=LARGE,COLD,TIGHT
// RUN: %{run}
// REDEFINE: %{goal} = size
// RUN: %{calls} --check-prefixes=SMALL,LARGE,COLD,TIGHT
// RUN: %{run}
// REDEFINE: %{goal} = all
// RUN: braid-opt %s --braid-inline=goal=all | not grep 'call @'
// RUN: %{run}

// RUN: not braid-opt %s --braid-inline='goal=all max-ops=30' 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: goals.mlir:{{.*}} error: with all calls inlined, this function would bring the program to over 30 ops
// RUN: not braid-opt %s --braid-inline=goal=fast 2>&1 | FileCheck %s --check-prefix=GOAL
// GOAL: error: goal must be speed, size or all, but is 'fast'

func.func @small(%v0: f32) -> f32 {
  %v1 = math.sin %v0 : f32
  %v2 = math.sin %v1 : f32
  %v3 = math.sin %v2 : f32
  %v4 = math.sin %v3 : f32
  %v5 = math.sin %v4 : f32
  %v6 = math.sin %v5 : f32
  return %v6 : f32
}

func.func @large(%v0: f32) -> f32 {
  %v1 = math.sin %v0 : f32
  %v2 = math.sin %v1 : f32
  %v3 = math.sin %v2 : f32
  %v4 = math.sin %v3 : f32
  %v5 = math.sin %v4 : f32
  %v6 = math.sin %v5 : f32
  %v7 = math.sin %v6 : f32
  %v8 = math.sin %v7 : f32
  return %v8 : f32
}

func.func @cold(%v0: f32) -> f32 attributes {passthrough = ["cold"]} {
  %v1 = math.sin %v0 : f32
  %v2 = math.sin %v1 : f32
  %v3 = math.sin %v2 : f32
  %v4 = math.sin %v3 : f32
  %v5 = math.sin %v4 : f32
  return %v5 : f32
}

func.func private @wrapper(%x: f32) -> f32 {
  %r = call @large(%x) : (f32) -> f32
  return %r : f32
}

// SMALL: call @small
// LARGE-COUNT-2: call @large
// COLD: call @cold
func.func @main(%x: f32) -> f32 {
  %a = call @small(%x) : (f32) -> f32
  %b = call @wrapper(%a) : (f32) -> f32
  %c = call @wrapper(%b) : (f32) -> f32
  %d = call @cold(%c) : (f32) -> f32
  return %d : f32
}

// TIGHT: call @small
func.func @tight(%x: f32) -> f32 attributes {passthrough = ["optsize"]} {
  %r = call @small(%x) : (f32) -> f32
  return %r : f32
}
