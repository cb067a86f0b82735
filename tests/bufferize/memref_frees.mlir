// The program's own allocations are freed, unless it frees them itself or they escape.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!M = memref<4xi32>
!D = memref<?x?xi32>

func.func private @make(%v: i32) -> !M attributes {no_inline} {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  return %m : !M
}

func.func @make_public(%n: index, %v: i32) -> !D attributes {no_inline} {
  %m = memref.alloc(%n, %n) : !D
  linalg.fill ins(%v : i32) outs(%m : !D)
  return %m : !D
}

// RUN: %{run} --entry=from_callees --at-most=20,0 --arg=10 --arg=7
// CHECK: 140
func.func @from_callees(%n: index, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %a = func.call @make(%v) : (i32) -> !M
    %b = func.call @make_public(%n, %v) : (index, i32) -> !D
    %x = memref.load %a[%c1] : !M
    %y = memref.load %b[%i, %i] : !D
    %both = arith.addi %x, %y : i32
    %next = arith.addi %sum, %both : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// RUN: %{run} --entry=carried --at-most=4,0 --arg=3 --arg=1
// CHECK-NEXT: 8 8 8 8
// RUN: %{run} --entry=carried --at-most=1,0 --arg=0 --arg=1
// CHECK-NEXT: 1 1 1 1
func.func @carried(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = call @make(%v) : (i32) -> !M
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%m = %first) -> !M {
    %next = memref.alloc() : !M
    linalg.add ins(%m, %m : !M, !M) outs(%next : !M)
    scf.yield %next : !M
  }
  braid.write (%r : !M)
  return
}

// RUN: %{run} --entry=new_or_borrowed --at-most=2,0 --arg='dense<1>' --arg=5 --arg=true
// CHECK-NEXT: 5 5 5 5
// RUN: %{run} --entry=new_or_borrowed --at-most=1,0 --arg='dense<1>' --arg=5 --arg=false
// CHECK-NEXT: 1 1 1 1
func.func @new_or_borrowed(%given: !M, %v: i32, %c: i1) {
  %m = scf.if %c -> !M {
    %new = func.call @make(%v) : (i32) -> !M
    scf.yield %new : !M
  } else {
    scf.yield %given : !M
  }
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=loop_of_blocks --at-most=5,0 --arg=3 --arg=1
// CHECK-NEXT: 8 8 8 8
func.func @loop_of_blocks(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = call @make(%v) : (i32) -> !M
  cf.br ^head(%c0, %first : index, !M)
^head(%i: index, %m: !M):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %new = memref.alloc() : !M
  linalg.add ins(%m, %m : !M, !M) outs(%new : !M)
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %new : index, !M)
^exit:
  braid.write (%m : !M)
  return
}

func.func @tail(%m: !M) -> memref<2xi32, strided<[1], offset: 2>> attributes {no_inline} {
  %view = memref.subview %m[2] [2] [1] : !M to memref<2xi32, strided<[1], offset: 2>>
  return %view : memref<2xi32, strided<[1], offset: 2>>
}

// RUN: %{run} --entry=viewed_by_callee --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5
func.func @viewed_by_callee(%v: i32) {
  %m = call @make(%v) : (i32) -> !M
  %view = call @tail(%m) : (!M) -> memref<2xi32, strided<[1], offset: 2>>
  braid.write (%view : memref<2xi32, strided<[1], offset: 2>>)
  return
}

func.func private @nest(%depth: index, %v: i32) -> !M {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %depth, %c0 : index
  %m = memref.alloc() : !M
  scf.if %done {
    linalg.fill ins(%v : i32) outs(%m : !M)
  } else {
    %less = arith.subi %depth, %c1 : index
    %inner = func.call @nest(%less, %v) : (index, i32) -> !M
    linalg.add ins(%inner, %inner : !M, !M) outs(%m : !M)
  }
  return %m : !M
}

// RUN: %{run} --entry=recursive --at-most=4,0 --arg=3 --arg=1
// CHECK-NEXT: 8 8 8 8
func.func @recursive(%depth: index, %v: i32) {
  %m = call @nest(%depth, %v) : (index, i32) -> !M
  braid.write (%m : !M)
  return
}

// RUN: %{run} --entry=reallocated_and_cloned --at-most=3,2 --arg=5 --arg=1
// CHECK-NEXT: 5
func.func @reallocated_and_cloned(%v: i32, %i: index) -> i32 {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %longer = memref.realloc %m : !M to memref<8xi32>
  %clone = bufferization.clone %longer : memref<8xi32> to memref<8xi32>
  %x = memref.load %clone[%i] : memref<8xi32>
  return %x : i32
}

// RUN: %{run} --entry=made_by_task --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @made_by_task(%v: i32) {
  %done, %later = async.execute -> !async.value<!M> {
    %m = func.call @make_for_anyone(%v) : (i32) -> !M
    async.yield %m : !M
  }
  %m = async.await %later : !async.value<!M>
  braid.write (%m : !M)
  return
}

func.func @make_for_anyone(%v: i32) -> !M attributes {no_inline} {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  return %m : !M
}

// RUN: %{run} --entry=freed_after_await --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @freed_after_await(%v: i32) {
  %done, %later = async.execute -> !async.value<!M> {
    %m = memref.alloc() : !M
    linalg.fill ins(%v : i32) outs(%m : !M)
    async.yield %m : !M
  }
  %m = async.await %later : !async.value<!M>
  braid.write (%m : !M)
  memref.dealloc %m : !M
  return
}

func.func private @release(%m: memref<?xi32>) attributes {no_inline} {
  memref.dealloc %m : memref<?xi32>
  return
}

// RUN: %{run} --entry=freed_by_callee --at-most=1,0 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @freed_by_callee(%v: i32) {
  %m = call @make_for_anyone(%v) : (i32) -> !M
  braid.write (%m : !M)
  %any = memref.cast %m : !M to memref<?xi32>
  call @release(%any) : (memref<?xi32>) -> ()
  return
}

// RUN: %{run} --entry=freed_on_one_path --at-most=1,0 --arg=5 --arg=true
// CHECK-NEXT: 5 5 5 5
// RUN: %{run} --entry=freed_on_one_path --at-most=1,0 --kept=1 --arg=5 --arg=false
// CHECK-NEXT: 5 5 5 5
func.func @freed_on_one_path(%v: i32, %c: i1) {
  %m = call @make_for_anyone(%v) : (i32) -> !M
  braid.write (%m : !M)
  scf.if %c {
    memref.dealloc %m : !M
  }
  return
}

func.func private @put(%cell: memref<!M>, %v: i32) attributes {no_inline} {
  %m = call @make_for_anyone(%v) : (i32) -> !M
  memref.store %m, %cell[] : memref<!M>
  return
}

// RUN: %{run} --entry=stored --at-most=1,0 --kept=1 --arg=5
// CHECK-NEXT: 5 5 5 5
func.func @stored(%v: i32) {
  %cell = memref.alloca() : memref<!M>
  call @put(%cell, %v) : (memref<!M>, i32) -> ()
  %m = memref.load %cell[] : memref<!M>
  braid.write (%m : !M)
  return
}

func.func @as_unsigned(%a: !M) -> memref<4xui32> attributes {no_inline} {
  %b = builtin.unrealized_conversion_cast %a : !M to memref<4xui32>
  return %b : memref<4xui32>
}

// RUN: %{run} --entry=sign_cast_by_callee --at-most=1,0 --arg=5 --arg=0
// CHECK-NEXT: 5
func.func @sign_cast_by_callee(%v: i32, %z: index) -> i32 {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %r = call @as_unsigned(%m) : (!M) -> memref<4xui32>
  %x = memref.load %r[%z] : memref<4xui32>
  %y = builtin.unrealized_conversion_cast %x : ui32 to i32
  return %y : i32
}

func.func @as_vector(%a: !M) -> memref<vector<4xi32>> attributes {no_inline} {
  %b = vector.type_cast %a : !M to memref<vector<4xi32>>
  return %b : memref<vector<4xi32>>
}

// A view with other elements is not followed, so its allocation stays.
// RUN: %{run} --entry=type_cast_by_callee --at-most=1,0 --kept=1 --arg=5 --arg=0
// CHECK-NEXT: 5
func.func @type_cast_by_callee(%v: i32, %z: index) -> i32 {
  %m = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%m : !M)
  %r = call @as_vector(%m) : (!M) -> memref<vector<4xi32>>
  %x = memref.load %r[] : memref<vector<4xi32>>
  %y = vector.extract %x[0] : i32 from vector<4xi32>
  return %y : i32
}

!Lanes = vector<8xi64>

// 32 integers have no room for 30 vectors.
// RUN: %{run} --entry=type_cast_starts_loop --at-most=5,0 --kept=1 --arg=5 --arg=0
// CHECK-NEXT: ( 2, 2, 2, 2, 2, 2, 2, 2 )
func.func @type_cast_starts_loop(%n: index, %z: index) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %two = arith.constant dense<2> : !Lanes
  %m = memref.alloc() {alignment = 64} : memref<4x8xi64>
  linalg.fill ins(%one : i64) outs(%m : memref<4x8xi64>)
  %row = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<4x8xi64> to memref<8xi64>
  %w = vector.type_cast %row : memref<8xi64> to memref<!Lanes>
  %t0 = bufferization.to_tensor %w restrict writable : memref<!Lanes> to tensor<!Lanes>
  %t1 = tensor.expand_shape %t0 [] output_shape [1] : tensor<!Lanes> into tensor<1x!Lanes>
  %t = tensor.cast %t1 : tensor<1x!Lanes> to tensor<?x!Lanes>
  %c30 = arith.constant 30 : index
  %r = scf.for %i = %z to %n step %c1 iter_args(%a = %t) -> tensor<?x!Lanes> {
    %g = tensor.generate %c30 {
    ^bb0(%j: index):
      %x = tensor.extract %a[%z] : tensor<?x!Lanes>
      %y = arith.maxsi %x, %two : !Lanes
      tensor.yield %y : !Lanes
    } : tensor<?x!Lanes>
    scf.yield %g : tensor<?x!Lanes>
  }
  %x = tensor.extract %r[%z] : tensor<?x!Lanes>
  vector.print %x : !Lanes
  return
}

// RUN: %{run} --entry=other_regions_and_views --at-most=6,4 --arg=3 --arg=1
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 1
// CHECK-NEXT: 1 1 1 1
// CHECK-NEXT: 1 1
func.func @other_regions_and_views(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !M
  linalg.fill ins(%v : i32) outs(%a : !M)
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %m = memref.alloc() : !M
    memref.copy %a, %m : !M to !M
    %x = memref.load %m[%i] : !M
    vector.print %x : i32
  }
  memref.alloca_scope {
    %m = memref.alloc() : !M
    memref.copy %a, %m : !M to !M
    braid.write (%m : !M)
  }
  %base, %off, %size, %stride = memref.extract_strided_metadata %a : !M -> memref<i32>, index, index, index
  %r = memref.reinterpret_cast %base to offset: [0], sizes: [2], strides: [1] : memref<i32> to memref<2xi32>
  %shape = memref.alloc() : memref<1xindex>
  %c2 = arith.constant 2 : index
  memref.store %c2, %shape[%c0] : memref<1xindex>
  %q = memref.reshape %r(%shape) : (memref<2xi32>, memref<1xindex>) -> memref<?xi32>
  braid.write (%q : memref<?xi32>)
  return
}

// RUN: FileCheck %s --match-full-lines < %t
