// Tensors in regions of several blocks.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<4xindex>

// RUN: %{run} --entry=test_at_the_end --at-most=2,0 --arg=4 --arg=9
// CHECK: dense<[0, 1, 2, 3]> : tensor<4xindex>
func.func @test_at_the_end(%n: index, %v: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.splat %v : !T
  cf.br ^body(%c0, %start : index, !T)
^body(%i: index, %t: !T):
  %u = tensor.insert %i into %t[%i] : !T
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %next, %n : index
  cf.cond_br %more, ^body(%next, %u : index, !T), ^exit
^exit:
  return %u : !T
}

// RUN: %{run} --entry=temporary_in_loop --at-most=2,0 --arg=100
// CHECK-NEXT: 9900
func.func @temporary_in_loop(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%c0, %c0 : index, index)
^head(%i: index, %sum: index):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %t = tensor.splat %i : !T
  %twice = linalg.map {arith.addi} ins(%t, %t : !T, !T) outs(%t : !T)
  %x = tensor.extract %twice[%c1] : !T
  %higher = arith.addi %sum, %x : index
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %higher : index, index)
^exit:
  return %sum : index
}

// RUN: %{run} --entry=switch --at-most=2,0 --arg=-1 --arg=3
// CHECK-NEXT: dense<[3, 0, 3, 3]> : tensor<4xindex>
// RUN: %{run} --entry=switch --at-most=2,1 --arg=2 --arg=3
// CHECK-NEXT: dense<[1, 1, 1, 1]> : tensor<4xindex>
// RUN: %{run} --entry=switch --at-most=2,0 --arg=1 --arg=3
// CHECK-NEXT: dense<[3, 3, 3, 3]> : tensor<4xindex>
func.func @switch(%flag: i32, %v: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %v : !T
  cf.switch %flag : i32, [default: ^end(%t : !T), -1: ^update, 2: ^replace]
^update:
  %u = tensor.insert %c0 into %t[%c1] : !T
  cf.br ^end(%u : !T)
^replace:
  %w = tensor.splat %c1 : !T
  cf.br ^end(%w : !T)
^end(%r: !T):
  return %r : !T
}

// Either block of the loop may be its first.
// RUN: %{run} --entry=two_entries --at-most=4,2 --arg=true --arg=4
// CHECK-NEXT: dense<[0, 9, 2, 9]> : tensor<4xindex>
// RUN: %{run} --entry=two_entries --at-most=4,2 --arg=false --arg=4
// CHECK-NEXT: dense<[9, 1, 9, 3]> : tensor<4xindex>
func.func @two_entries(%c: i1, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant dense<9> : !T
  cf.cond_br %c, ^write(%c0, %start : index, !T), ^skip(%c0, %start : index, !T)
^write(%i: index, %a: !T):
  %u = tensor.insert %i into %a[%i] : !T
  %j = arith.addi %i, %c1 : index
  %skips = arith.cmpi ult, %j, %n : index
  cf.cond_br %skips, ^skip(%j, %u : index, !T), ^exit(%u : !T)
^skip(%k: index, %b: !T):
  %l = arith.addi %k, %c1 : index
  %writes = arith.cmpi ult, %l, %n : index
  cf.cond_br %writes, ^write(%l, %b : index, !T), ^exit(%b : !T)
^exit(%r: !T):
  return %r : !T
}

// RUN: %{run} --entry=in_execute_region --at-most=2,1 --arg=true --arg=3
// CHECK-NEXT: 0 3 3 3 3 3 3 3
// RUN: %{run} --entry=in_execute_region --at-most=2,1 --arg=false --arg=3
// CHECK-NEXT: 3 3 3 3 3 3 3 3
func.func @in_execute_region(%c: i1, %v: index) {
  %c0 = arith.constant 0 : index
  %t = tensor.splat %v : !T
  %r = scf.execute_region -> !T {
    cf.cond_br %c, ^update, ^keep
  ^update:
    %u = tensor.insert %c0 into %t[%c0] : !T
    scf.yield %u : !T
  ^keep:
    scf.yield %t : !T
  }
  braid.write (%r : !T, %t : !T)
  return
}

// An affine loop needs its bound at the top of the function, so these stay blocks.
// RUN: %{run} --entry=with_affine_loop --at-most=1,0 --arg=3
// CHECK-NEXT: dense<[1, 2, 3, 3]> : tensor<4xindex>
func.func @with_affine_loop(%n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.splat %n : !T
  cf.br ^head(%n, %start : index, !T)
^head(%i: index, %t: !T):
  %more = arith.cmpi ugt, %i, %c0 : index
  cf.cond_br %more, ^body, ^exit
^body:
  %u = affine.for %j = 0 to %i iter_args(%a = %t) -> !T {
    %b = tensor.insert %i into %a[%j] : !T
    affine.yield %b : !T
  }
  %less = arith.subi %i, %c1 : index
  cf.br ^head(%less, %u : index, !T)
^exit:
  return %t : !T
}

// The low 32 bits of the flag are those of a case.
// RUN: %{run} --entry=wide_switch --at-most=2,1 --arg=4294967297 --arg=0 --arg=3
// CHECK-NEXT: 3
func.func @wide_switch(%k: i64, %i: index, %v: i32) -> i32 {
  %nine = arith.constant 9 : i32
  %t = tensor.splat %v : tensor<4xi32>
  cf.switch %k : i64, [default: ^end(%t : tensor<4xi32>), 1: ^one, 2: ^two]
^one:
  %u = tensor.insert %nine into %t[%i] : tensor<4xi32>
  cf.br ^end(%u : tensor<4xi32>)
^two:
  %w = tensor.splat %nine : tensor<4xi32>
  cf.br ^end(%w : tensor<4xi32>)
^end(%r: tensor<4xi32>):
  %x = tensor.extract %r[%i] : tensor<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=test_at_the_start --at-most=2,0 --arg=3 --arg=0 --arg=3
// CHECK-NEXT: 3
func.func @test_at_the_start(%n: index, %z: index, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %t = tensor.splat %v : tensor<4xi32>
  cf.br ^head(%z, %t : index, tensor<4xi32>)
^head(%i: index, %a: tensor<4xi32>):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %u = tensor.insert %v into %a[%i] : tensor<4xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %u : index, tensor<4xi32>)
^exit:
  %x = tensor.extract %a[%z] : tensor<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=carries_token --at-most=2,0 --arg=3 --arg=0 --arg=3
// CHECK-NEXT: 3
// CHECK-NEXT: 3
// CHECK-NEXT: 3
// CHECK-NEXT: 3
func.func @carries_token(%n: index, %z: index, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %t = tensor.splat %v : tensor<4xi32>
  %first = async.execute { async.yield }
  cf.br ^head(%z, %t, %first : index, tensor<4xi32>, !async.token)
^head(%i: index, %a: tensor<4xi32>, %tok: !async.token):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %u = tensor.insert %v into %a[%i] : tensor<4xi32>
  %next = async.execute [%tok] {
    vector.print %v : i32
    async.yield
  }
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %u, %next : index, tensor<4xi32>, !async.token)
^exit:
  async.await %tok : !async.token
  %x = tensor.extract %a[%z] : tensor<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=other_memory_space --at-most=3,2 --arg=3 --arg=0 --arg=3
// CHECK-NEXT: 3
func.func @other_memory_space(%n: index, %z: index, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %e = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xi32>
  %t = linalg.fill ins(%v : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  cf.br ^head(%z, %t : index, tensor<4xi32>)
^head(%i: index, %a: tensor<4xi32>):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %u = tensor.insert %v into %a[%i] : tensor<4xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %u : index, tensor<4xi32>)
^exit:
  %x = tensor.extract %a[%z] : tensor<4xi32>
  return %x : i32
}

// RUN: %{run} --entry=wide_index_switch --at-most=0,0 --arg=4294967297
// CHECK-NEXT: 3
func.func @wide_index_switch(%k: index) -> i32 {
  %r = scf.index_switch %k -> i32
  case 1 { %a = arith.constant 9 : i32
    scf.yield %a : i32 }
  default { %b = arith.constant 3 : i32
    scf.yield %b : i32 }
  return %r : i32
}

// RUN: FileCheck %s --match-full-lines < %t
