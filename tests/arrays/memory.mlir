// Who allocates and frees, in loops and in tasks.

!v = tensor<?xi64>

// A million steps make no more allocations than ten, and do not grow the stack.
// RUN: braid-run %s --stats --entry=stencil --arg='dense<[1, 2, 3]> : tensor<3xi64>' --arg=10 2>&1 \
// RUN:   | grep allocations > %t
// RUN: braid-run %s --stats --entry=stencil --arg='dense<[1, 2, 3]> : tensor<3xi64>' --arg=1000000 \
// RUN:   2> %t.stats | FileCheck %s --check-prefix=STENCIL
// RUN: grep allocations %t.stats | diff %t -
// STENCIL: dense<[2, 3, 1]>
func.func @stencil(%start: !v, %steps: index) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %step = %c0 to %steps step %c1 iter_args(%a = %start) -> !v {
    %next = braid.cshift %a by %c1 dim 0 : (!v, index) -> !v
    scf.yield %next : !v
  }
  return %end : !v
}

// The runtime allocates each step's result, and the program frees it.
// RUN: braid-run %s --stats --entry=sieve --arg='dense<[2, 3, 4, 5, 6, 7, 8, 9, 25]> : tensor<9xi64>' \
// RUN:   2>&1 | FileCheck %s --check-prefix=SIEVE
// SIEVE: dense<[7]> : tensor<1xi64>
// SIEVE: allocations: [[COUNT:[1-6]]]{{$}}
// SIEVE-NEXT: frees: [[COUNT]]
func.func @sieve(%start: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i64
  %end = scf.for %step = %c0 to %c3 step %c1 iter_args(%a = %start) -> !v {
    %prime = tensor.extract %a[%c0] : !v
    %size = tensor.dim %a, %c0 : !v
    %mask = tensor.generate %size {
    ^bb0(%i: index):
      %number = tensor.extract %a[%i] : !v
      %rest = arith.remsi %number, %prime : i64
      %keep = arith.cmpi ne, %rest, %zero : i64
      tensor.yield %keep : i1
    } : tensor<?xi1>
    %next = braid.pack %a mask %mask : (!v, tensor<?xi1>) -> !v
    scf.yield %next : !v
  }
  return %end : !v
}

// Tasks that run at once have descriptors of their own, and OpenBLAS loads on a task's stack.
// RUN: braid-run %s --threads=2 --entry=tasks --arg='dense<1.0> : tensor<300x300xf64>' \
// RUN:   | FileCheck %s --check-prefix=TASKS
// TASKS: 90000.0
!m = tensor<300x300xf64>
func.func @tasks(%a: !m) -> f64 {
  %c0 = arith.constant 0 : index
  %t0, %v0 = braid.execute -> !braid.value<!m> {
    %r = braid.matmul %a, %a : (!m, !m) -> !m
    braid.yield %r : !m
  }
  %t1, %v1 = braid.execute -> !braid.value<!m> {
    %shifted = braid.cshift %a by %c0 dim 0 : (!m, index) -> !m
    %square = braid.await %v0 : !braid.value<!m>
    %r = braid.matmul_transpose %shifted, %square : (!m, !m) -> !m
    braid.yield %r : !m
  }
  %cube = braid.await %v1 : !braid.value<!m>
  %corner = tensor.extract %cube[%c0, %c0] : !m
  return %corner : f64
}
