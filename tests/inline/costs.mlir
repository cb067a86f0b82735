// RUN: braid-opt %s --split-input-file --braid-inline="max-cost=4 remarks specialize=false" --verify-diagnostics -o %t

func.func @modes(%mode: i32, %x: f32) -> f32 {
  %zero = arith.constant 0 : i32
  %quick = arith.cmpi eq, %mode, %zero : i32
  %r = scf.if %quick -> f32 {
    %a = math.cos %x : f32
    scf.yield %a : f32
  } else {
    %c1 = math.sin %x : f32
    %c2 = math.sin %c1 : f32
    %c3 = math.sin %c2 : f32
    %c4 = math.sin %c3 : f32
    %c5 = math.sin %c4 : f32
    %c6 = math.sin %c5 : f32
    scf.yield %c6 : f32
  }
  return %r : f32
}

func.func @only_what_stays_counts(%mode: i32, %x: f32) -> f32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  // expected-remark @+1 {{inlined call to @modes (cost 1, allowance 4)}}
  %a = call @modes(%zero, %x) : (i32, f32) -> f32
  // expected-remark @+1 {{the callee costs too much}}
  %b = call @modes(%one, %a) : (i32, f32) -> f32
  // expected-remark @+1 {{kept call to @modes (cost 9, allowance 4)}}
  %c = call @modes(%mode, %b) : (i32, f32) -> f32
  return %c : f32
}

// -----

llvm.func @cases(%mode: i32, %x: f32) -> f32 {
  %mask = llvm.mlir.constant(3 : i32) : i32
  %low = llvm.and %mode, %mask : i32
  llvm.switch %low : i32, ^slow [2: ^quick]
^quick:
  %a = math.cos %x : f32
  llvm.return %a : f32
^slow:
  %c1 = math.sin %x : f32
  %c2 = math.sin %c1 : f32
  %c3 = math.sin %c2 : f32
  %c4 = math.sin %c3 : f32
  %c5 = math.sin %c4 : f32
  %c6 = math.sin %c5 : f32
  llvm.return %c6 : f32
}

llvm.func @triple(%p: !llvm.ptr) {
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
  %r = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %a = llvm.load %p : !llvm.ptr -> i32
  %b = llvm.load %q : !llvm.ptr -> i32
  %c = llvm.load %r : !llvm.ptr -> i32
  llvm.store %a, %q : i32, !llvm.ptr
  llvm.store %b, %r : i32, !llvm.ptr
  llvm.store %c, %p : i32, !llvm.ptr
  llvm.return
}

llvm.func @in_llvm(%x: f32, %heap: !llvm.ptr) -> f32 {
  %six = llvm.mlir.constant(6 : i32) : i32
  %slot = llvm.alloca %six x i32 : (i32) -> !llvm.ptr
  // expected-remark @+1 {{inlined call to @triple (cost 0, allowance 4)}}
  llvm.call @triple(%slot) : (!llvm.ptr) -> ()
  // expected-remark @+1 {{kept call to @triple (cost 6, allowance 4)}}
  llvm.call @triple(%heap) : (!llvm.ptr) -> ()
  // expected-remark @+1 {{inlined call to @cases (cost 1, allowance 4)}}
  %a = llvm.call @cases(%six, %x) : (i32, f32) -> f32
  llvm.return %a : f32
}

// -----

// Each of two calls bears half of the cost, since the callee then goes.
func.func private @twice(%x: f32) -> f32 {
  %c1 = math.sin %x : f32
  %c2 = math.sin %c1 : f32
  %c3 = math.sin %c2 : f32
  %c4 = math.sin %c3 : f32
  %c5 = math.sin %c4 : f32
  %c6 = math.sin %c5 : f32
  %c7 = math.sin %c6 : f32
  %c8 = math.sin %c7 : f32
  return %c8 : f32
}

func.func @callee_goes(%x: f32) -> f32 {
  // expected-remark @+1 {{inlined call to @twice (cost 4, allowance 4)}}
  %a = call @twice(%x) : (f32) -> f32
  // expected-remark @+1 {{this is the callee's last use}}
  %b = call @twice(%a) : (f32) -> f32
  return %b : f32
}

// -----

llvm.func @five(%x: f32) -> f32 {
  %c1 = math.sin %x : f32
  %c2 = math.sin %c1 : f32
  %c3 = math.sin %c2 : f32
  %c4 = math.sin %c3 : f32
  %c5 = math.sin %c4 : f32
  llvm.return %c5 : f32
}

llvm.func @paths(%x: f32, %rare: i1, %failed: i1, %again: i1) -> f32 {
  llvm.br ^loop
^loop:
  llvm.cond_br %rare weights([1, 2000]), ^unlikely, ^likely
^unlikely:
  // expected-remark @+1 {{the program would grow, and the call is cold}}
  %a = llvm.call @five(%x) : (f32) -> f32
  llvm.br ^loop
^likely:
  // expected-remark @+1 {{inlined call to @five (cost 5, allowance 11)}}
  %b = llvm.call @five(%x) : (f32) -> f32
  llvm.cond_br %again, ^loop, ^after
^after:
  llvm.cond_br %failed, ^report, ^done
^report:
  // expected-remark @+1 {{the program would grow, and the call is cold}}
  %c = llvm.call @five(%x) : (f32) -> f32
  llvm.br ^abort
^abort:
  llvm.unreachable
^done:
  llvm.return %b : f32
}

// -----

llvm.func @four(%x: f32) -> f32 {
  %c1 = math.sin %x : f32
  %c2 = math.sin %c1 : f32
  %c3 = math.sin %c2 : f32
  %c4 = math.sin %c3 : f32
  llvm.return %c4 : f32
}

llvm.func @one_time_in_four(%x: f32, %flag: i1) -> f32 {
  llvm.cond_br %flag weights([0, 2]), ^some, ^most
^some:
  // expected-remark @+1 {{kept call to @four (cost 4, allowance 2)}}
  %a = llvm.call @four(%x) : (f32) -> f32
  llvm.return %a : f32
^most:
  llvm.return %x : f32
}
