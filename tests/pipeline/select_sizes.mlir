// A select with one condition picks a whole tensor, whatever the size of the other.

// DEFINE: %{run} = braid-run %s --arg='dense<[1, 2, 3]> : tensor<3xi32>' --arg='dense<7> : tensor<1xi32>'
// RUN: %{run} --arg=true | FileCheck %s --check-prefix=FIRST
// RUN: %{run} --arg=false | FileCheck %s --check-prefix=SECOND
// FIRST: dense<[2, 4, 6]> : tensor<3xi32>
// SECOND: dense<[14]> : tensor<1xi32>
func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>, %first: i1) -> tensor<?xi32> {
  %picked = arith.select %first, %a, %b : tensor<?xi32>
  %doubled = arith.addi %picked, %picked : tensor<?xi32>
  return %doubled : tensor<?xi32>
}
