// `ml_program` globals are read where they lie, unless a store may come while they are in use.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xi32>

ml_program.global private @weights(dense<[1, 2, 3, 4]> : !T) : !T
ml_program.global private mutable @state(dense<[1, 2, 3, 4]> : !T) : !T
ml_program.global private mutable @square(dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>) : tensor<2x2xi32>

// RUN: %{run} --entry=only_read --at-most=0,0 --arg=10
// CHECK: 69
func.func @only_read(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %j = arith.remui %i, %c4 : index
    %a = ml_program.global_load_const @weights : !T
    %b = ml_program.global_load @weights : !T
    %c = ml_program.global_load @state : !T
    %x = tensor.extract %a[%j] : !T
    %y = tensor.extract %b[%j] : !T
    %z = tensor.extract %c[%j] : !T
    %xy = arith.addi %x, %y : i32
    %xyz = arith.addi %xy, %z : i32
    %next = arith.addi %sum, %xyz : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// RUN: %{run} --entry=constant_updated_and_returned --at-most=2,2 --arg=9 --arg=0
// CHECK-NEXT: dense<[9, 2, 3, 4]> : tensor<4xi32>
// CHECK-NEXT: dense<[1, 2, 3, 4]> : tensor<4xi32>
func.func @constant_updated_and_returned(%v: i32, %i: index) -> (!T, !T) {
  %w = ml_program.global_load_const @weights : !T
  %changed = tensor.insert %v into %w[%i] : !T
  %again = ml_program.global_load_const @weights : !T
  return %changed, %again : !T, !T
}

func.func private @reset() attributes {no_inline} {
  %zeros = arith.constant dense<0> : !T
  ml_program.global_store @state = %zeros : !T
  return
}

// RUN: %{run} --entry=stored_by_callee --at-most=2,3
// CHECK-NEXT: 2 3 0 0 0 0
func.func @stored_by_callee() {
  %old = ml_program.global_load @state : !T
  %part = tensor.extract_slice %old[1] [2] [1] : !T to tensor<2xi32>
  call @reset() : () -> ()
  %new = ml_program.global_load @state : !T
  braid.write (%part : tensor<2xi32>, %new : !T)
  return
}

// RUN: %{run} --entry=loaded_before_loop --at-most=2,5 --arg=3
// CHECK-NEXT: dense<[4, 8, 12, 16]> : tensor<4xi32>
func.func @loaded_before_loop(%n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = ml_program.global_load @state : !T
  scf.for %i = %c0 to %n step %c1 {
    %now = ml_program.global_load @state : !T
    %sum = linalg.add ins(%first, %now : !T, !T) outs(%now : !T) -> !T
    ml_program.global_store @state = %sum : !T
  }
  %r = ml_program.global_load @state : !T
  return %r : !T
}

// RUN: %{run} --entry=transposed --at-most=2,2
// CHECK-NEXT{LITERAL}: dense<[[1, 3], [2, 4]]> : tensor<2x2xi32>
func.func @transposed() -> tensor<2x2xi32> {
  %t = ml_program.global_load @square : tensor<2x2xi32>
  %u = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%t : tensor<2x2xi32>) permutation = [1, 0]
  ml_program.global_store @square = %u : tensor<2x2xi32>
  %r = ml_program.global_load @square : tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

ml_program.global private mutable @ones(dense<1> : !T) : !T

// The insertion has nothing to move, so its result still lies in the global.
// RUN: %{run} --entry=slice_put_back --at-most=1,2 --arg=0
// CHECK-NEXT: 1
func.func @slice_put_back(%i: index) -> i32 {
  %t = ml_program.global_load @ones : !T
  %s = tensor.extract_slice %t[%i] [2] [1] : !T to tensor<2xi32>
  %c = tensor.expand_shape %s [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %d = tensor.extract_slice %c[0, 0] [1, 2] [1, 1] : tensor<1x2xi32> to tensor<2xi32>
  %u = tensor.insert_slice %d into %t[%i] [2] [1] : tensor<2xi32> into !T
  %k = arith.constant dense<9> : !T
  ml_program.global_store @ones = %k : !T
  %x = tensor.extract %u[%i] : !T
  return %x : i32
}

ml_program.global private mutable @flags(dense<1> : !T) : !T

// RUN: %{run} --entry=stored_by_earlier_task --at-most=1,2 --arg=0
// CHECK-NEXT: 1
func.func @stored_by_earlier_task(%i: index) -> i32 {
  %go = async.runtime.create : !async.token
  %tok = async.execute [%go] {
    %k = arith.constant dense<9> : !T
    ml_program.global_store @flags = %k : !T
    async.yield
  }
  %c1 = arith.constant 1 : index
  %grp = async.create_group %c1 : !async.group
  %rank = async.add_to_group %tok, %grp : !async.token
  %t = ml_program.global_load @flags : !T
  async.runtime.set_available %go : !async.token
  async.await_all %grp
  %x = tensor.extract %t[%i] : !T
  return %x : i32
}

// RUN: FileCheck %s --match-full-lines < %t
