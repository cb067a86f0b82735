// The tensors of rank 0 that StableHLO's lowering leaves in the body of an op allocate nothing.

// RUN: braid-opt %s --braid-bufferize=strict-loops -o %t.mlir
// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!Boxed = tensor<i32>

// RUN: %{run} --entry=reduction --at-most=1,0 --arg='dense<1>'
// CHECK: 1000
func.func @reduction(%t: tensor<1000xi32>) -> i32 {
  %zero = arith.constant dense<0> : !Boxed
  %sum = linalg.reduce ins(%t : tensor<1000xi32>) outs(%zero : !Boxed) dimensions = [0]
    (%in: i32, %out: i32) {
      %boxed = tensor.from_elements %in : !Boxed
      %element = tensor.extract %boxed[] : !Boxed
      %next = arith.addi %out, %element : i32
      linalg.yield %next : i32
    }
  %x = tensor.extract %sum[] : !Boxed
  return %x : i32
}

// RUN: %{run} --entry=op_on_boxes --at-most=1,0 --arg=4 --arg=3
// CHECK-NEXT: dense<[0, 6, 12, 18]> : tensor<4xi32>
func.func @op_on_boxes(%n: index, %v: i32) -> tensor<?xi32> {
  %t = tensor.generate %n {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    %a = tensor.from_elements %x : !Boxed
    %b = tensor.splat %v : !Boxed
    %e = tensor.empty() : !Boxed
    %product = linalg.mul ins(%a, %b : !Boxed, !Boxed) outs(%e : !Boxed) -> !Boxed
    %twice = linalg.add ins(%product, %product : !Boxed, !Boxed) outs(%e : !Boxed) -> !Boxed
    %y = tensor.extract %twice[] : !Boxed
    tensor.yield %y : i32
  } : tensor<?xi32>
  return %t : tensor<?xi32>
}

// RUN: FileCheck %s --match-full-lines < %t
