// Tiles are computed where they go, and updated where they lie.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<8xi32>
!Tile = tensor<4xi32>

// RUN: %{run} --entry=loop_in_tile --at-most=1,0 --arg=1 --arg=3
// CHECK: dense<[4, 7, 10, 13, 4, 7, 10, 13]> : tensor<8xi32>
func.func @loop_in_tile(%v: i32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %step = arith.constant dense<[1, 2, 3, 4]> : !Tile
  %start = tensor.splat %v : !T
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %start) -> !T {
    %tile = tensor.extract_slice %t[%i] [4] [1] : !T to !Tile
    %done = scf.for %k = %c0 to %n step %c1 iter_args(%a = %tile) -> !Tile {
      %sum = linalg.add ins(%a, %step : !Tile, !Tile) outs(%a : !Tile) -> !Tile
      scf.yield %sum : !Tile
    }
    %u = tensor.insert_slice %done into %t[%i] [4] [1] : !Tile into !T
    scf.yield %u : !T
  }
  return %r : !T
}

// RUN: %{run} --entry=while_in_partial_tile --at-most=1,0 --arg=5 --arg=1 --arg=6
// CHECK-NEXT: dense<[8, 8, 8, 8, 8]> : tensor<5xi32>
func.func @while_in_partial_tile(%n: index, %v: i32, %limit: i32) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %start = tensor.splat %v[%n] : tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c2 iter_args(%t = %start) -> tensor<?xi32> {
    %size = affine.min affine_map<(i)[n] -> (n - i, 2)>(%i)[%n]
    %tile = tensor.extract_slice %t[%i] [%size] [1] : tensor<?xi32> to tensor<?xi32>
    %done = scf.while (%a = %tile) : (tensor<?xi32>) -> tensor<?xi32> {
      %x = tensor.extract %a[%c0] : tensor<?xi32>
      %more = arith.cmpi slt, %x, %limit : i32
      scf.condition(%more) %a : tensor<?xi32>
    } do {
    ^bb0(%a: tensor<?xi32>):
      %sum = linalg.add ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
      scf.yield %sum : tensor<?xi32>
    }
    %u = tensor.insert_slice %done into %t[%i] [%size] [1] : tensor<?xi32> into tensor<?xi32>
    scf.yield %u : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// The loop reads the tile's old contents through the whole, so it needs a copy.
// RUN: %{run} --entry=loop_reads_old_tile --at-most=6,2 --arg=1 --arg=3
// CHECK-NEXT: dense<[4, 4, 4, 4, 1, 1, 1, 1]> : tensor<8xi32>
func.func @loop_reads_old_tile(%v: i32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %v : !T
  %tile = tensor.extract_slice %t[0] [4] [1] : !T to !Tile
  %done = scf.for %k = %c0 to %n step %c1 iter_args(%a = %tile) -> !Tile {
    %old = tensor.extract_slice %t[%k] [4] [1] : !T to !Tile
    %sum = linalg.add ins(%a, %old : !Tile, !Tile) outs(%a : !Tile) -> !Tile
    scf.yield %sum : !Tile
  }
  %u = tensor.insert_slice %done into %t[0] [4] [1] : !Tile into !T
  return %u : !T
}

// RUN: %{run} --entry=halves_swap --at-most=9,4 --arg=1 --arg=3
// CHECK-NEXT: dense<[2, 2, 2, 2, 4, 4, 4, 4]> : tensor<8xi32>
// RUN: %{run} --entry=halves_swap --at-most=9,4 --arg=1 --arg=1
// CHECK-NEXT: dense<[1, 1, 1, 1, 2, 2, 2, 2]> : tensor<8xi32>
func.func @halves_swap(%v: i32, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %v : !T
  %low = tensor.extract_slice %t[0] [4] [1] : !T to !Tile
  %high = tensor.extract_slice %t[4] [4] [1] : !T to !Tile
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %low, %b = %high) -> (!Tile, !Tile) {
    %sum = linalg.add ins(%a, %a : !Tile, !Tile) outs(%a : !Tile) -> !Tile
    scf.yield %b, %sum : !Tile, !Tile
  }
  %u = tensor.insert_slice %r#0 into %t[0] [4] [1] : !Tile into !T
  %w = tensor.insert_slice %r#1 into %u[4] [4] [1] : !Tile into !T
  return %w : !T
}

// RUN: %{run} --entry=vector_through_tile --at-most=1,0 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[3, 3, 3, 3], [3, 3, 3, 3]]> : tensor<2x4xi32>
func.func @vector_through_tile(%n: index) -> tensor<2x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<4xi32>
  %e = tensor.empty() : tensor<2x4xi32>
  %start = linalg.fill ins(%zero : i32) outs(%e : tensor<2x4xi32>) -> tensor<2x4xi32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %start) -> tensor<2x4xi32> {
    %s = scf.for %k = %c0 to %n step %c1 iter_args(%b = %a) -> tensor<2x4xi32> {
      %tile = tensor.extract_slice %b[%i, 0] [1, 4] [1, 1] : tensor<2x4xi32> to tensor<1x4xi32>
      %old = vector.transfer_read %b[%i, %c0], %zero {in_bounds = [true]} : tensor<2x4xi32>, vector<4xi32>
      %sum = arith.addi %old, %ones : vector<4xi32>
      %done = vector.transfer_write %sum, %tile[%c0, %c0] {in_bounds = [true]} : vector<4xi32>, tensor<1x4xi32>
      %v = vector.transfer_read %done[%c0, %c0], %zero {in_bounds = [true, true]} : tensor<1x4xi32>, vector<1x4xi32>
      %next = vector.transfer_write %v, %b[%i, %c0] {in_bounds = [true, true]} : vector<1x4xi32>, tensor<2x4xi32>
      scf.yield %next : tensor<2x4xi32>
    }
    scf.yield %s : tensor<2x4xi32>
  }
  return %r : tensor<2x4xi32>
}

// A masked write covers only some of what the update of the tile would destroy.
// RUN: %{run} --entry=masked_write_over_tile --at-most=2,1 --arg=1 --arg=2
// CHECK-NEXT: 2
// CHECK-NEXT: dense<[9, 9, 1, 1, 1, 1, 1, 1]> : tensor<8xi32>
func.func @masked_write_over_tile(%v: i32, %lanes: index) -> !T {
  %c0 = arith.constant 0 : index
  %nines = arith.constant dense<9> : vector<4xi32>
  %t = tensor.splat %v : !T
  %tile = tensor.extract_slice %t[0] [4] [1] : !T to !Tile
  %sum = linalg.add ins(%tile, %tile : !Tile, !Tile) outs(%tile : !Tile) -> !Tile
  %x = tensor.extract %sum[%lanes] : !Tile
  vector.print %x : i32
  %mask = vector.create_mask %lanes : vector<4xi1>
  %u = vector.transfer_write %nines, %t[%c0], %mask {in_bounds = [true]} : vector<4xi32>, !T
  return %u : !T
}

// RUN: %{run} --entry=written_before_its_slice --at-most=1,0 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[[0, 0], [0, 0]], [[1, 1], [1, 1]], [[2, 2], [2, 2]]]> : tensor<3x2x2xi32>
func.func @written_before_its_slice(%n: index) -> tensor<?x2x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.empty(%n) : tensor<?x2x2xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %start) -> tensor<?x2x2xi32> {
    %e = tensor.empty() : tensor<2x2xi32>
    %x = arith.index_cast %i : index to i32
    %v = vector.broadcast %x : i32 to vector<2x2xi32>
    %w = vector.transfer_write %v, %e[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xi32>, tensor<2x2xi32>
    %s = tensor.extract_slice %a[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<?x2x2xi32> to tensor<1x2x2xi32>
    %u = tensor.insert_slice %w into %s[0, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2xi32> into tensor<1x2x2xi32>
    %b = tensor.insert_slice %u into %a[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<1x2x2xi32> into tensor<?x2x2xi32>
    scf.yield %b : tensor<?x2x2xi32>
  }
  return %r : tensor<?x2x2xi32>
}

// RUN: %{run} --entry=forall_of_one_thread --at-most=1,0 --arg=7
// CHECK-NEXT: dense<[7, 7, 7, 7]> : tensor<4xi32>
func.func @forall_of_one_thread(%v: i32) -> !Tile {
  %e = tensor.empty() : !Tile
  %r = scf.forall (%i) in (1) shared_outs(%o = %e) -> !Tile {
    %g = linalg.fill ins(%v : i32) outs(%o : !Tile) -> !Tile
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %g into %o[0] [4] [1] : !Tile into !Tile
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : !Tile
}

// RUN: %{run} --entry=forall_of_rows --at-most=1,0 --arg=3
// CHECK-NEXT{LITERAL}: dense<[[0, 0, 0], [1, 1, 1], [2, 2, 2]]> : tensor<3x3xindex>
func.func @forall_of_rows(%n: index) -> tensor<?x?xindex> {
  %e = tensor.empty(%n, %n) : tensor<?x?xindex>
  %r = scf.forall (%i) in (%n) shared_outs(%o = %e) -> tensor<?x?xindex> {
    %new = tensor.empty(%n) : tensor<?xindex>
    %row = linalg.fill ins(%i : index) outs(%new : tensor<?xindex>) -> tensor<?xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %o[%i, 0] [1, %n] [1, 1] : tensor<?xindex> into tensor<?x?xindex>
    }
  }
  return %r : tensor<?x?xindex>
}

// RUN: %{run} --entry=forall_temporary_in_loop --at-most=2,0 --arg=3 --arg=1
// CHECK-NEXT: dense<[8, 8, 8, 8, 8, 8, 8, 8]> : tensor<8xi32>
func.func @forall_temporary_in_loop(%n: index, %v: i32) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.splat %v : !T
  %end = scf.for %k = %c0 to %n step %c1 iter_args(%t = %start) -> !T {
    %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%o = %t) -> !T {
      %tile = tensor.extract_slice %o[%i] [4] [1] : !T to !Tile
      %square = tensor.expand_shape %tile [[0, 1]] output_shape [2, 2] : !Tile into tensor<2x2xi32>
      %e = tensor.empty() : tensor<2x2xi32>
      %turned = linalg.transpose ins(%square : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
      %flat = tensor.collapse_shape %turned [[0, 1]] : tensor<2x2xi32> into !Tile
      %sum = linalg.add ins(%tile, %flat : !Tile, !Tile) outs(%tile : !Tile) -> !Tile
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %sum into %o[%i] [4] [1] : !Tile into !T
      }
    }
    scf.yield %r : !T
  }
  return %end : !T
}

// RUN: FileCheck %s --match-full-lines < %t
