// Several slices of one tensor are updated before the first is inserted again.

// RUN: braid-opt %s --braid-bufferize=remarks --verify-diagnostics | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

!state = tensor<4xi64>
!half = tensor<2xi64>
#each = affine_map<(i) -> (i)>

func.func private @show(%t: !state) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i64
  %v = vector.transfer_read %t[%c0], %pad {in_bounds = [true]} : !state, vector<4xi64>
  vector.print %v : vector<4xi64>
  return
}

func.func private @add(%a: !half, %to: !half) -> !half {
  %sum = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%a : !half) outs(%to : !half) {
  ^bb0(%p: i64, %q: i64):
    %r = arith.addi %p, %q : i64
    linalg.yield %r : i64
  } -> !half
  return %sum : !half
}

// Kick, drift, kick.
// CHECK: ( 71, 127, 123, 220 )
func.func private @leapfrog(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %x = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %v = tensor.extract_slice %s[2] [2] [1] : !state to !half
    %v1 = func.call @add(%x, %v) : (!half, !half) -> !half
    %x1 = linalg.add ins(%x, %v1 : !half, !half) outs(%x : !half) -> !half
    %v2 = linalg.add ins(%v1, %x1 : !half, !half) outs(%v1 : !half) -> !half
    %t = tensor.insert_slice %x1 into %s[0] [2] [1] : !half into !state
    %u = tensor.insert_slice %v2 into %t[2] [2] [1] : !half into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// CHECK-NEXT: ( 29, 18, 79, 49 )
func.func private @through_empty_tensors(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : !half
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %even = tensor.extract_slice %s[0] [2] [2] : !state to !half
    %odd = tensor.extract_slice %s[1] [2] [2] : !state to !half
    %odd1 = linalg.add ins(%odd, %even : !half, !half) outs(%empty : !half) -> !half
    %even1 = linalg.add ins(%even, %odd1 : !half, !half) outs(%empty : !half) -> !half
    %t = tensor.insert_slice %even1 into %s[0] [2] [2] : !half into !state
    %u = tensor.insert_slice %odd1 into %t[1] [2] [2] : !half into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// CHECK-NEXT: ( 9, 16, 5, 9 )
func.func private @in_an_inner_loop(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %x = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %v = tensor.extract_slice %s[2] [2] [1] : !state to !half
    %x2, %v2 = scf.for %j = %c0 to %i step %c1 iter_args(%a = %x, %b = %v) -> (!half, !half) {
      %x1, %v1 = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
          outs(%a, %b : !half, !half) {
      ^bb0(%p: i64, %q: i64):
        %sum = arith.addi %p, %q : i64
        linalg.yield %sum, %p : i64, i64
      } -> (!half, !half)
      scf.yield %x1, %v1 : !half, !half
    }
    %t = tensor.insert_slice %x2 into %s[0] [2] [1] : !half into !state
    %u = tensor.insert_slice %v2 into %t[2] [2] [1] : !half into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// The halves are computed in the other order than they are inserted.
// CHECK-NEXT: ( 59, 66, 42, 41 )
func.func private @into_a_new_tensor(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %a = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %b = tensor.extract_slice %s[1] [2] [2] : !state to !half
    %empty = tensor.empty() : !half
    %high = linalg.add ins(%a, %b : !half, !half) outs(%empty : !half) -> !half
    %low = linalg.add ins(%high, %a : !half, !half) outs(%empty : !half) -> !half
    %new = tensor.empty() : !state
    %t = tensor.insert_slice %low into %new[0] [2] [1] : !half into !state
    %u = tensor.insert_slice %high into %t[2] [2] [1] : !half into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// CHECK-NEXT: ( 29, 50, 47, 81 )
func.func private @of_dynamic_size(%start: !state, %n: index, %half: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %x = tensor.extract_slice %s[0] [%half] [1] : !state to tensor<?xi64>
    %v = tensor.extract_slice %s[%half] [%half] [1] : !state to tensor<?xi64>
    %x1 = linalg.add ins(%x, %v : tensor<?xi64>, tensor<?xi64>) outs(%x : tensor<?xi64>) -> tensor<?xi64>
    %v1 = linalg.add ins(%v, %x1 : tensor<?xi64>, tensor<?xi64>) outs(%v : tensor<?xi64>) -> tensor<?xi64>
    %t = tensor.insert_slice %x1 into %s[0] [%half] [1] : tensor<?xi64> into !state
    %u = tensor.insert_slice %v1 into %t[%half] [%half] [1] : tensor<?xi64> into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// Each half needs the old value of the other, so one of them has to move.
// CHECK-NEXT: ( 4, 6, -8, -14 )
func.func private @both_from_the_old(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %x = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %v = tensor.extract_slice %s[2] [2] [1] : !state to !half
    %x1 = linalg.add ins(%x, %v : !half, !half) outs(%x : !half) -> !half
    %again = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %v1 = linalg.sub ins(%v, %again : !half, !half) outs(%v : !half) -> !half
    // expected-remark @below {{copy left in a loop: the op moves elements between tensors}}
    %t = tensor.insert_slice %x1 into %s[0] [2] [1] : !half into !state
    %u = tensor.insert_slice %v1 into %t[2] [2] [1] : !half into !state
    scf.yield %u : !state
  }
  return %end : !state
}

// CHECK-NEXT: ( 4, 6, -8, -14 )
func.func private @concatenated(%start: !state, %n: index) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%s = %start) -> !state {
    %x = tensor.extract_slice %s[0] [2] [1] : !state to !half
    %v = tensor.extract_slice %s[2] [2] [1] : !state to !half
    %empty = tensor.empty() : !half
    %x1 = linalg.add ins(%x, %v : !half, !half) outs(%empty : !half) -> !half
    %v1 = linalg.sub ins(%v, %x : !half, !half) outs(%empty : !half) -> !half
    %u = tensor.concat dim(0) %x1, %v1 : (!half, !half) -> !state
    scf.yield %u : !state
  }
  return %end : !state
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %start = arith.constant dense<[1, 2, 3, 5]> : !state
  %leapfrog = call @leapfrog(%start, %c3) : (!state, index) -> !state
  call @show(%leapfrog) : (!state) -> ()
  %through_empty_tensors = call @through_empty_tensors(%start, %c3) : (!state, index) -> !state
  call @show(%through_empty_tensors) : (!state) -> ()
  %in_an_inner_loop = call @in_an_inner_loop(%start, %c3) : (!state, index) -> !state
  call @show(%in_an_inner_loop) : (!state) -> ()
  %into_a_new_tensor = call @into_a_new_tensor(%start, %c3) : (!state, index) -> !state
  call @show(%into_a_new_tensor) : (!state) -> ()
  %of_dynamic_size = call @of_dynamic_size(%start, %c3, %c2) : (!state, index, index) -> !state
  call @show(%of_dynamic_size) : (!state) -> ()
  %both_from_the_old = call @both_from_the_old(%start, %c3) : (!state, index) -> !state
  call @show(%both_from_the_old) : (!state) -> ()
  %concatenated = call @concatenated(%start, %c3) : (!state, index) -> !state
  call @show(%concatenated) : (!state) -> ()
  return
}

// CHECK:      allocations: [[COUNT:[1-9]|1[0-2]]]
// CHECK-NEXT: frees: [[COUNT]]
