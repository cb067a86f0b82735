// Floats that LLVM lacks can be moved, and arithmetic on constants folds.
// DEFINE: %{type} =
// DEFINE: %{check} = sed s/f8E4M3FN/%{type}/ %s > %t && \
// DEFINE:   braid-run %t --arg=1.0 --arg=false | FileCheck %s --match-full-lines && \
// DEFINE:   braid-run %t --arg=1.0 --arg=false --no-pipeline | FileCheck %s --match-full-lines && \
// DEFINE:   braid-run %t --entry=vectors --arg=3 | FileCheck %s --check-prefix=VECTORS
// REDEFINE: %{type} = f8E4M3FN
// RUN: %{check}
// REDEFINE: %{type} = f8E5M2
// RUN: %{check}
// REDEFINE: %{type} = f8E4M3
// RUN: %{check}
// REDEFINE: %{type} = f8E3M4
// RUN: %{check}
// REDEFINE: %{type} = f8E4M3FNUZ
// RUN: %{check}
// REDEFINE: %{type} = f8E5M2FNUZ
// RUN: %{check}
// REDEFINE: %{type} = f8E4M3B11FNUZ
// RUN: %{check}
// REDEFINE: %{type} = f8E8M0FNU
// RUN: %{check}
// REDEFINE: %{type} = f6E2M3FN
// RUN: %{check}
// REDEFINE: %{type} = f6E3M2FN
// RUN: %{check}
// REDEFINE: %{type} = f4E2M1FN
// RUN: %{check}

// CHECK:      1.0
// CHECK-NEXT: 4.0
// CHECK-NEXT: 2.0
// CHECK-NEXT: 4.0
!small = f8E4M3FN
memref.global "private" constant @table : memref<2x!small> = dense<[2.0, 4.0]>

func.func @main(%x: !small, %flag: i1) -> (!small, !small, !small, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2.0 : !small
  %table = memref.get_global @table : memref<2x!small>
  %copy = memref.alloca() : memref<2x!small>
  linalg.copy ins(%table : memref<2x!small>) outs(%copy : memref<2x!small>)
  %chosen = arith.select %flag, %two, %x : !small
  memref.store %chosen, %copy[%c0] : memref<2x!small>
  %first = memref.load %copy[%c0] : memref<2x!small>
  %second = memref.load %copy[%c1] : memref<2x!small>
  %all = vector.broadcast %first : !small to vector<4x!small>
  %changed = vector.insert %two, %all[%c1] : !small into vector<4x!small>
  %at = arith.index_castui %flag : i1 to index
  %next = arith.addi %at, %c1 : index
  %lane = vector.extract %changed[%next] : !small from vector<4x!small>
  %sum = arith.addf %two, %two : !small
  %wide = arith.extf %sum : !small to f32
  %unused = arith.mulf %x, %x : !small
  return %first, %second, %lane, %wide : !small, !small, !small, f32
}

// A vector has the same elements in memory as it has in a register.
// VECTORS: dense<{{\[}}[1.0, 2.0, 4.0, 0.5], [2.0, 4.0, 0.5, 4.0], [0.5, 1.0, 2.0, 1.0]]>
memref.global "private" @grid : memref<3x4x!small> =
    dense<[[1.0, 2.0, 4.0, 0.5], [1.0, 1.0, 1.0, 1.0], [0.5, 0.5, 0.5, 1.0]]>

func.func @vectors(%n: index) -> memref<3x4x!small> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 4.0 : !small
  %grid = memref.get_global @grid : memref<3x4x!small>
  %shifted = vector.transfer_read %grid[%c0, %c1], %pad : memref<3x4x!small>, vector<4x!small>
  vector.store %shifted, %grid[%c1, %c0] : memref<3x4x!small>, vector<4x!small>
  %start = vector.load %grid[%c0, %c0] : memref<3x4x!small>, vector<3x!small>
  %count = arith.subi %n, %c1 : index
  %mask = vector.create_mask %count : vector<3xi1>
  vector.maskedstore %grid[%c2, %c1], %mask, %start : memref<3x4x!small>, vector<3xi1>, vector<3x!small>
  return %grid : memref<3x4x!small>
}
