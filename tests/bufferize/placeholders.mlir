// Lowering a check and lifting branches both pass values that nothing reads.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!M = memref<4xi32>
!T = tensor<4xi32>

// RUN: %{run} --entry=beside_poison --at-most=1,0 --arg=true --arg=3
// CHECK: 3 3 3 3
// RUN: %{run} --entry=beside_poison --at-most=1,0 --arg=false --arg=3
func.func @beside_poison(%made: i1, %v: i32) {
  %m = scf.if %made -> !M {
    %new = memref.alloc() : !M
    linalg.fill ins(%v : i32) outs(%new : !M)
    scf.yield %new : !M
  } else {
    %nothing = ub.poison : !M
    scf.yield %nothing : !M
  }
  scf.if %made {
    braid.write (%m : !M)
  }
  return
}

async.func private @when_ready(%ready: !async.token, %v: i32) -> !async.value<!T> {
  async.await %ready : !async.token
  %t = tensor.splat %v : !T
  return %t : !T
}

// Neither call may be awaited before the token is set.
// RUN: %{run} --entry=awaited_after_loop --at-most=4,0 --arg=2 --arg=5
// CHECK-NEXT: 5 5 5 5
// CHECK-NEXT: 20 5 5 5
func.func @awaited_after_loop(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ready = async.runtime.create : !async.token
  %later = async.call @when_ready(%ready, %v) : (!async.token, i32) -> !async.value<!T>
  %start = tensor.splat %v : !T
  cf.br ^head(%c0, %start : index, !T)
^head(%i: index, %t: !T):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %x = tensor.extract %t[%c0] : !T
  %y = arith.addi %x, %x : i32
  %u = tensor.insert %y into %t[%c0] : !T
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %u : index, !T)
^exit:
  %unused = async.call @when_ready(%ready, %v) : (!async.token, i32) -> !async.value<!T>
  async.runtime.set_available %ready : !async.token
  %r = async.await %later : !async.value<!T>
  braid.write (%r : !T)
  braid.write (%t : !T)
  return
}

// RUN: FileCheck %s --match-full-lines < %t
