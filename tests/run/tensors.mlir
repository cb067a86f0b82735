// RUN: braid-run %s --entry=scale --arg=2.0 --arg='dense<[1.0, 2.5]> : tensor<2xf32>' --stats 2>%t | \
// RUN:   FileCheck %s --match-full-lines --check-prefix=SCALE
// RUN: FileCheck %s --match-full-lines --check-prefix=STATS < %t
// SCALE: dense<[2.0, 5.0]> : tensor<2xf32>
// STATS: allocations: 1
// STATS-NEXT: frees: 1
func.func @scale(%factor: f32, %input: tensor<?xf32>) -> tensor<?xf32> {
  %output = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%input : tensor<?xf32>) outs(%input : tensor<?xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %y = arith.mulf %x, %factor : f32
    linalg.yield %y : f32
  } -> tensor<?xf32>
  return %output : tensor<?xf32>
}

// Each result is freed, so none may be an argument, a constant or another result.
// RUN: braid-run %s --entry=aliases --arg='dense<[[1], [2]]>' | \
// RUN:   FileCheck %s --match-full-lines --check-prefix=ALIASES
// ALIASES-COUNT-2: dense<{{\[}}[1], [2]]> : tensor<2x1xi8>
// ALIASES-NEXT: dense<7> : tensor<i64>
func.func private @aliases(%input: tensor<2x1xi8>) -> (tensor<2x1xi8>, tensor<2x1xi8>, tensor<i64>) {
  %seven = arith.constant dense<7> : tensor<i64>
  return %input, %input, %seven : tensor<2x1xi8>, tensor<2x1xi8>, tensor<i64>
}

// RUN: not braid-run %s --entry=aliases --arg='dense<0>' --no-pipeline 2>&1 | \
// RUN:   FileCheck %s --check-prefix=NO-PIPELINE
// NO-PIPELINE: error: a function on tensors cannot run with --no-pipeline
