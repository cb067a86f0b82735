// `materialize_in_destination` reaches the memory that the program can see.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xi32>
!M = memref<4xi32>

// RUN: %{run} --entry=unused_result --at-most=1,1 --arg='dense<7>' --arg=1
// CHECK: 1 1 1 1
func.func @unused_result(%m: !M, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %s = tensor.splat %v : !T
  %u = bufferization.materialize_in_destination %s in %t : (!T, !T) -> !T
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=in_loop --at-most=1,3 --arg='dense<7>' --arg=3
// CHECK-NEXT: 2 2 2 2
// RUN: %{run} --entry=in_loop --at-most=1,0 --arg='dense<7>' --arg=0
// CHECK-NEXT: 7 7 7 7
func.func @in_loop(%m: !M, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%d = %t) -> !T {
    %v = arith.index_cast %i : index to i32
    %s = tensor.splat %v : !T
    %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
    scf.yield %u : !T
  }
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=in_while --at-most=0,0 --arg='dense<[1, 2, 3]> : tensor<3xi32>' --arg=10
// CHECK-NEXT: 16 32 48
func.func @in_while(%m: memref<?xi32>, %limit: i32) {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m restrict writable : memref<?xi32> to tensor<?xi32>
  %r = scf.while (%d = %t) : (tensor<?xi32>) -> tensor<?xi32> {
    %x = tensor.extract %d[%c0] : tensor<?xi32>
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %d : tensor<?xi32>
  } do {
  ^bb0(%d: tensor<?xi32>):
    %s = linalg.add ins(%d, %d : tensor<?xi32>, tensor<?xi32>) outs(%d : tensor<?xi32>) -> tensor<?xi32>
    %u = bufferization.materialize_in_destination %s in %d : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    scf.yield %u : tensor<?xi32>
  }
  braid.write (%m : memref<?xi32>)
  return
}

// RUN: %{run} --entry=chosen_destination --at-most=0,1 --arg='dense<7>' --arg='dense<8>' --arg=false
// CHECK-NEXT: 7 7 7 7 1 2 3 4
// RUN: %{run} --entry=chosen_destination --at-most=0,1 --arg='dense<7>' --arg='dense<8>' --arg=true
// CHECK-NEXT: 1 2 3 4 8 8 8 8
func.func @chosen_destination(%m: !M, %n: !M, %c: i1) {
  %a = bufferization.to_tensor %m restrict writable : !M to !T
  %b = bufferization.to_tensor %n restrict writable : !M to !T
  %d = arith.select %c, %a, %b : !T
  %k = arith.constant dense<[1, 2, 3, 4]> : !T
  %u = bufferization.materialize_in_destination %k in %d : (!T, !T) -> !T
  braid.write (%m : !M, %n : !M)
  return
}

func.func private @put(%d: !T, %v: i32) -> !T attributes {no_inline} {
  %e = tensor.empty() : !T
  %s = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return %u : !T
}

func.func private @pass_on(%d: !T, %v: i32) attributes {no_inline} {
  %u = call @put(%d, %v) : (!T, i32) -> !T
  return
}

// RUN: %{run} --entry=through_private_callees --at-most=0,0 --arg='dense<7>' --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @through_private_callees(%m: !M, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  call @pass_on(%t, %v) : (!T, i32) -> ()
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=strided_slice_to_callee --at-most=0,0 --arg='dense<7>' --arg=5
// CHECK-NEXT: 7 5 7 5 7 5 7 5
func.func @strided_slice_to_callee(%m: memref<8xi32>, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : memref<8xi32> to tensor<8xi32>
  %odd = tensor.extract_slice %t[1] [4] [2] : tensor<8xi32> to !T
  %u = call @put(%odd, %v) : (!T, i32) -> !T
  braid.write (%m : memref<8xi32>)
  return
}

// RUN: %{run} --entry=writable_with_blocks --at-most=2,2 --arg='dense<7>' --arg=1 --arg=true
// CHECK-NEXT: dense<[1, 1, 1, 1]> : tensor<4xi32>
// RUN: %{run} --entry=writable_with_blocks --at-most=1,1 --arg='dense<7>' --arg=1 --arg=false
// CHECK-NEXT: dense<[7, 7, 7, 7]> : tensor<4xi32>
func.func @writable_with_blocks(%d: !T {bufferization.writable = true}, %v: i32, %c: i1) -> !T
    attributes {no_inline} {
  cf.cond_br %c, ^a, ^b
^a:
  %s = tensor.splat %v : !T
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  return %u : !T
^b:
  return %d : !T
}

// RUN: %{run} --entry=through_public_callee --at-most=2,2 --arg='dense<7>' --arg=5 --arg=true
// CHECK-NEXT: 5 5 5 5
func.func @through_public_callee(%m: !M, %v: i32, %c: i1) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %u = call @writable_with_blocks(%t, %v, %c) : (!T, i32, i1) -> !T
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=in_loop_of_blocks --at-most=2,3 --arg='dense<7>' --arg=3
// CHECK-NEXT: 2 2 2 2
func.func @in_loop_of_blocks(%m: !M, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  cf.br ^head(%c0, %t : index, !T)
^head(%i: index, %d: !T):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %v = arith.index_cast %i : index to i32
  %s = tensor.splat %v : !T
  %u = bufferization.materialize_in_destination %s in %d : (!T, !T) -> !T
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %u : index, !T)
^exit:
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=reshaped --at-most=0,1 --arg='dense<7>'
// CHECK-NEXT: 1 2 3 4
func.func @reshaped(%m: !M) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %d = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : !T into tensor<2x2xi32>
  %k = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %u = bufferization.materialize_in_destination %k in %d : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=rank_zero --at-most=1,1 --arg='dense<7>' --arg=3
// CHECK-NEXT: 3
func.func @rank_zero(%m: memref<i32>, %v: i32) -> i32 {
  %t = bufferization.to_tensor %m restrict writable : memref<i32> to tensor<i32>
  %s = tensor.from_elements %v : tensor<i32>
  %u = bufferization.materialize_in_destination %s in %t : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %x = memref.load %m[] : memref<i32>
  return %x : i32
}

// A result is computed in its output parameter.
func.func private @double(%in: !M, %out: !M) attributes {no_inline} {
  %x = bufferization.to_tensor %in restrict : !M to !T
  %e = tensor.empty() : !T
  %sum = linalg.add ins(%x, %x : !T, !T) outs(%e : !T) -> !T
  bufferization.materialize_in_destination %sum in restrict writable %out : (!T, !M) -> ()
  return
}

// RUN: %{run} --entry=out_parameter --at-most=0,0 --arg='dense<[1, 2, 3, 4]>' --arg='dense<0>' --arg=3
// CHECK-NEXT: 64 128 192 256
func.func @out_parameter(%a: !M, %b: !M, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    func.call @double(%a, %b) : (!M, !M) -> ()
    func.call @double(%b, %a) : (!M, !M) -> ()
  }
  braid.write (%a : !M)
  return
}

// RUN: %{run} --entry=strided_out_parameter --at-most=0,0 --arg='dense<7>' --arg=2 --arg=5
// CHECK-NEXT: 7 5 7 5 7 7
func.func @strided_out_parameter(%m: memref<6xi32>, %n: index, %v: i32) {
  %e = tensor.empty(%n) : tensor<?xi32>
  %s = linalg.fill ins(%v : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %odd = memref.subview %m[1] [%n] [2] : memref<6xi32> to memref<?xi32, strided<[2], offset: 1>>
  bufferization.materialize_in_destination %s in restrict writable %odd : (tensor<?xi32>, memref<?xi32, strided<[2], offset: 1>>) -> ()
  braid.write (%m : memref<6xi32>)
  return
}

// These cannot be computed in their destination.
// RUN: %{run} --entry=old_contents_read_meanwhile --at-most=1,1 --arg='dense<7>' --arg=5
// CHECK-NEXT: 7 7 7 7
// CHECK-NEXT: 5 5 5 5
func.func @old_contents_read_meanwhile(%m: !M, %v: i32) {
  %e = tensor.empty() : !T
  %s = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  braid.write (%m : !M)
  bufferization.materialize_in_destination %s in restrict writable %m : (!T, !M) -> ()
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=transposed_into_itself --at-most=2,2 --arg='dense<[[1, 2], [3, 4]]>'
// CHECK-NEXT: ( ( 1, 3 ), ( 2, 4 ) )
func.func @transposed_into_itself(%m: memref<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m : memref<2x2xi32> to tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %s = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  bufferization.materialize_in_destination %s in writable %m : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<2x2xi32>, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

// RUN: %{run} --entry=source_outlives_destination --at-most=1,1 --arg='dense<7>' --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @source_outlives_destination(%m: !M, %v: i32) {
  %nine = arith.constant 9 : i32
  %e = tensor.empty() : !T
  %s = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  bufferization.materialize_in_destination %s in restrict writable %m : (!T, !M) -> ()
  linalg.fill ins(%nine : i32) outs(%m : !M)
  braid.write (%s : !T)
  return
}

// RUN: %{run} --entry=buffer_of_source_outlives_destination --at-most=1,1 --arg='dense<7>' --arg=1 --arg=0
// CHECK-NEXT: 1
func.func @buffer_of_source_outlives_destination(%m: !M, %v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %e = tensor.empty() : !T
  %g = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %b = bufferization.to_buffer %g read_only : !T to !M
  bufferization.materialize_in_destination %g in restrict writable %m : (!T, !M) -> ()
  memref.store %nine, %m[%i] : !M
  %x = memref.load %b[%i] : !M
  return %x : i32
}

// RUN: %{run} --entry=task_reads_source --at-most=1,1 --arg='dense<7>' --arg=1 --arg=0
// RUN: braid-opt %s --convert-to-braid | braid-run - --entry=task_reads_source --arg='dense<7>' --arg=1 --arg=0 \
// RUN:   | FileCheck %s --check-prefix=BRAID-TASK --match-full-lines
// BRAID-TASK: 1
// CHECK-NEXT: 1
func.func @task_reads_source(%m: !M, %v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %go = async.runtime.create : !async.token
  %e = tensor.empty() : !T
  %g = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %tok, %r = async.execute [%go] -> !async.value<i32> {
    %x = tensor.extract %g[%i] : !T
    async.yield %x : i32
  }
  bufferization.materialize_in_destination %g in restrict writable %m : (!T, !M) -> ()
  memref.store %nine, %m[%i] : !M
  async.runtime.set_available %go : !async.token
  %x = async.await %r : !async.value<i32>
  return %x : i32
}

// RUN: %{run} --entry=twice_in_other_order --at-most=2,2 --arg='dense<7>' --arg=1 --arg=0
// CHECK-NEXT: 1
func.func @twice_in_other_order(%m: !M, %v: i32, %i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %e = tensor.empty() : !T
  %a = linalg.fill ins(%v : i32) outs(%e : !T) -> !T
  %b = linalg.fill ins(%nine : i32) outs(%e : !T) -> !T
  %u = bufferization.materialize_in_destination %b in %t : (!T, !T) -> !T
  %w = bufferization.materialize_in_destination %a in %t : (!T, !T) -> !T
  %x = memref.load %m[%i] : !M
  return %x : i32
}

// RUN: %{run} --entry=in_task --at-most=1,1 --arg='dense<7>' --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @in_task(%m: !M, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %tok = async.execute {
    %s = tensor.splat %v : !T
    %u = bufferization.materialize_in_destination %s in %t : (!T, !T) -> !T
    async.yield
  }
  async.await %tok : !async.token
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=in_forall --at-most=2,2 --arg='dense<7>' --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @in_forall(%m: !M, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> !T {
    %s = tensor.splat %v : tensor<2xi32>
    %d = tensor.extract_slice %o[%i] [2] [1] : !T to tensor<2xi32>
    %u = bufferization.materialize_in_destination %s in %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%i] [2] [1] : tensor<2xi32> into !T
    }
  }
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=destinations_swap --at-most=1,2 --arg='dense<7>' --arg='dense<8>' --arg=2
// CHECK-NEXT: 0 0 0 0 1 1 1 1
func.func @destinations_swap(%m: !M, %k: !M, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = bufferization.to_tensor %m restrict writable : !M to !T
  %b = bufferization.to_tensor %k restrict writable : !M to !T
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!T, !T) {
    %v = arith.index_cast %i : index to i32
    %s = tensor.splat %v : !T
    %u = bufferization.materialize_in_destination %s in %x : (!T, !T) -> !T
    scf.yield %y, %u : !T, !T
  }
  braid.write (%m : !M, %k : !M)
  return
}

// RUN: %{run} --entry=two_slices --at-most=1,2 --arg='dense<7>' --arg=5
// CHECK-NEXT: 5 5 9 9
func.func @two_slices(%m: !M, %v: i32) {
  %t = bufferization.to_tensor %m restrict writable : !M to !T
  %a = tensor.extract_slice %t[0] [2] [1] : !T to tensor<2xi32>
  %b = tensor.extract_slice %t[2] [2] [1] : !T to tensor<2xi32>
  %s = tensor.splat %v : tensor<2xi32>
  %k = arith.constant dense<9> : tensor<2xi32>
  %u = bufferization.materialize_in_destination %s in %a : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %w = bufferization.materialize_in_destination %k in %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  braid.write (%m : !M)
  return
}

// RUN: FileCheck %s --match-full-lines < %t
