// RUN: braid-run %s --entry=log1p --arg=1 | FileCheck %s
// RUN: braid-run %s --entry=exp --arg=0 -O0 | FileCheck %s --check-prefix=EXP
// CHECK: 0.693147
// EXP: 1.0

func.func @log1p(%x: f64) -> f64 {
  %y = math.log1p %x : f64
  return %y : f64
}

func.func @exp(%x: f64) -> f64 {
  %y = math.exp %x : f64
  return %y : f64
}
