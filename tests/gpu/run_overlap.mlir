// Each op takes 1,024 ticks on the simulated device.

// RUN: braid-opt %s --braid-gpu-async=lowering=braid -o %t

// RUN: random-overlap %mock 15

!B = memref<256xi32>

// One writer and three readers.
// RUN: braid-run %t --no-pipeline --shared-libs=%mock --entry=readers 2>&1 | FileCheck %s --check-prefix=READERS
// READERS: ticks=40960 ideal=40960
// RUN: braid-opt %s --braid-gpu-async='lowering=braid max-streams=1' \
// RUN:   | braid-run - --no-pipeline --shared-libs=%mock --entry=readers 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: streams=1 host_waits=1
// NARROW-NEXT: ticks=81920
// RUN: not braid-opt %s --braid-gpu-async=max-streams=0 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: error: max-streams must be from 1 to 32, but is 0
func.func @readers() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : !B
  %b = memref.alloca() : !B
  %c = memref.alloca() : !B
  %d = memref.alloca() : !B
  affine.for %i = 0 to 20 {
    gpu.memset %a, %v : !B, i32
    gpu.memcpy %b, %a : !B, !B
    gpu.memcpy %c, %a : !B, !B
    gpu.memcpy %d, %a : !B, !B
  }
  return
}

// Early stages overlap the late ones of the iteration before.
// RUN: braid-run %t --no-pipeline --shared-libs=%mock --entry=stages 2>&1 | FileCheck %s --check-prefix=STAGES
// STAGES: ticks=43008 ideal=43008
func.func @stages() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : !B
  %b = memref.alloca() : !B
  %c = memref.alloca() : !B
  %d = memref.alloca() : !B
  affine.for %i = 0 to 20 {
    gpu.memset %a, %v : !B, i32
    gpu.memcpy %b, %a : !B, !B
    gpu.memcpy %c, %b : !B, !B
    gpu.memcpy %d, %c : !B, !B
  }
  return
}

// Two chains read what was written before the loop.
// RUN: braid-run %t --no-pipeline --shared-libs=%mock --entry=shared 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED: ticks=21504 ideal=21504
func.func @shared() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : !B
  %b = memref.alloca() : !B
  %c = memref.alloca() : !B
  gpu.memset %a, %v : !B, i32
  affine.for %i = 0 to 20 {
    gpu.memcpy %b, %a : !B, !B
    gpu.memcpy %c, %a : !B, !B
  }
  return
}

// Two views are apart, and the third covers half of each.
// RUN: braid-run %t --no-pipeline --shared-libs=%mock --entry=views 2>&1 | FileCheck %s --check-prefix=VIEWS
// VIEWS: ticks=40960 ideal=40960
func.func @views() {
  %v = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c512 = arith.constant 512 : index
  %c1024 = arith.constant 1024 : index
  %arena = memref.alloca() : memref<2048xi8>
  %a = memref.view %arena[%c0][] : memref<2048xi8> to !B
  %b = memref.view %arena[%c1024][] : memref<2048xi8> to !B
  %both = memref.view %arena[%c512][] : memref<2048xi8> to !B
  affine.for %i = 0 to 20 {
    gpu.memset %a, %v : !B, i32
    gpu.memset %b, %v : !B, i32
    gpu.memset %both, %v : !B, i32
  }
  return
}

// Where nothing can overlap, nothing forks.
// RUN: braid-run %t --no-pipeline --shared-libs=%mock --entry=turns 2>&1 | FileCheck %s --check-prefix=TURNS
// TURNS: streams=1 host_waits=1
// TURNS: ticks=40960 ideal=40960
func.func @turns() {
  %v = arith.constant 7 : i32
  %a = memref.alloca() : !B
  %b = memref.alloca() : !B
  affine.for %i = 0 to 20 {
    gpu.memcpy %a, %b : !B, !B
    gpu.memcpy %b, %a : !B, !B
  }
  return
}
