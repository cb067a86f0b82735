// Loops that mix features keep their buffers.

// RUN: braid-run %s --entry=check_before_await --arg=1002 --stats 2>&1 | FileCheck %s --check-prefix=PASSES
// PASSES:      {{^}}3 4 1 2{{$}}
// PASSES:      allocations: 3{{$}}
// PASSES-NEXT: frees: 3{{$}}
// PASSES-NEXT: copies: 0
// RUN: braid-run %s --entry=check_before_await --arg=1 --stats 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS:      {{^}}2 3 4 1{{$}}
// FAILS:      allocations: 3{{$}}
// FAILS-NEXT: frees: 3{{$}}
func.func @check_before_await(%last: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 1002 : index
  %values = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %start = braid.cshift %values by %c0 dim 0 : (tensor<4xi64>, index) -> tensor<4xi64>
  %status, %end = braid.guard -> tensor<4xi64> {
    %all = scf.for %i = %c0 to %steps step %c1 iter_args(%t = %start) -> tensor<4xi64> {
      %done, %later = braid.execute -> !braid.value<tensor<4xi64>> {
        %turned = braid.cshift %t by %c1 dim 0 : (tensor<4xi64>, index) -> tensor<4xi64>
        braid.yield %turned : tensor<4xi64>
      }
      %stops = arith.cmpi eq, %i, %last : index
      %bad = arith.extui %stops : i1 to i32
      braid.check %bad else %t : tensor<4xi64>
      %next = braid.await %later : !braid.value<tensor<4xi64>>
      scf.yield %next : tensor<4xi64>
    }
    braid.yield %all : tensor<4xi64>
  }
  braid.write (%end : tensor<4xi64>)
  return
}

// Each pack allocates its result, which does not displace the shift's larger buffer.
// RUN: braid-run %s --entry=pack_beside_shift --arg='dense<1> : tensor<4xi64>' \
// RUN:   --arg='dense<[true, false, false, false]> : tensor<4xi1>' --stats 2>&1 | FileCheck %s --check-prefix=PACK
// PACK:      allocations: 102{{$}}
// PACK-NEXT: frees: 102{{$}}

// RUN: not braid-opt %s --braid-pipeline=strict-loops 2>&1 | FileCheck %s --check-prefix=STRICT --implicit-check-not=error:
// RUN: braid-opt %s --braid-pipeline=remarks 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: braid-run %s --entry=check_before_await --arg=1 --remarks 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: not braid-opt %s --braid-pipeline=strict 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: no such option strict
func.func @pack_beside_shift(%a: tensor<?xi64>, %mask: tensor<?xi1>) {
  affine.for %i = 0 to 100 {
    // STRICT: :[[@LINE+2]]:{{.*}} error: allocation left in a loop: the op allocates its own result
    // REMARK: :[[@LINE+1]]:{{.*}} remark: allocation left in a loop: the op allocates its own result
    %few = braid.pack %a mask %mask : (tensor<?xi64>, tensor<?xi1>) -> tensor<?xi64>
    braid.write (%few : tensor<?xi64>)
    %all = braid.cshift %a by %i dim 0 : (tensor<?xi64>, index) -> tensor<?xi64>
    braid.write (%all : tensor<?xi64>)
  }
  return
}
