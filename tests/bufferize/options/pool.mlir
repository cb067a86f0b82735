// With hooks, each allocation, copy and free of the bufferizer's goes through them.

// RUN: hooks-opt %s --with-pool -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=IR --implicit-check-not=memref.copy \
// RUN:   --implicit-check-not='memref.alloc(' --implicit-check-not=memref.dealloc
// RUN: braid-run %t --no-pipeline --entry=counted --arg=7 | FileCheck %s --match-full-lines
// RUN: braid-run %t --no-pipeline --entry=counted --arg=1001 | FileCheck %s --check-prefix=LONG

// The answer, then the allocations, frees and copies, and the sum of the addresses not freed.
// CHECK:      11
// CHECK-NEXT: 2
// CHECK-NEXT: 2
// CHECK-NEXT: 1
// CHECK-NEXT: 0
// LONG:      {{^}}1005{{[[:space:]]+}}2{{[[:space:]]+}}2{{[[:space:]]+}}1{{[[:space:]]+}}0{{$}}

// RUN: braid-run %s --entry=work --arg=7 | FileCheck %s --check-prefix=PLAIN --match-full-lines
// PLAIN: 11

memref.global "private" @pool : memref<4096xi8> = uninitialized {alignment = 64}
// The bytes in use, the three counts, and the sum.
memref.global "private" @state : memref<5xindex> = dense<0>

func.func private @add(%slot: index, %amount: index) -> index {
  %state = memref.get_global @state : memref<5xindex>
  %old = memref.load %state[%slot] : memref<5xindex>
  %new = arith.addi %old, %amount : index
  memref.store %new, %state[%slot] : memref<5xindex>
  return %old : index
}

func.func @pool_allocate(%bytes: index) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %start = call @add(%c0, %bytes) : (index, index) -> index
  call @add(%c1, %c1) : (index, index) -> index
  %pool = memref.get_global @pool : memref<4096xi8>
  %block = memref.view %pool[%start][%bytes] : memref<4096xi8> to memref<?xi8>
  %address = memref.extract_aligned_pointer_as_index %block : memref<?xi8> -> index
  call @add(%c4, %address) : (index, index) -> index
  return %block : memref<?xi8>
}

func.func @pool_free(%address: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  call @add(%c2, %c1) : (index, index) -> index
  %minus = arith.subi %c0, %address : index
  call @add(%c4, %minus) : (index, index) -> index
  return
}

func.func @count_copy() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  call @add(%c3, %c1) : (index, index) -> index
  return
}

!T = tensor<2x2xi32>

func.func @work(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %start = arith.constant dense<[[1, 2], [3, 4]]> : !T
  %first = tensor.insert %one into %start[%c0, %c1] : !T
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%t = %first) -> !T {
    %empty = tensor.empty() : !T
    %flipped = linalg.transpose ins(%t : !T) outs(%empty : !T) permutation = [1, 0]
    %old = tensor.extract %flipped[%c0, %c0] : !T
    %new = arith.addi %old, %one : i32
    %next = tensor.insert %new into %flipped[%c0, %c0] : !T
    scf.yield %next : !T
  }
  %a = tensor.extract %last[%c0, %c0] : !T
  %b = tensor.extract %last[%c0, %c1] : !T
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

func.func @counted(%n: index) -> (i32, index, index, index, index) {
  %answer = call @work(%n) : (index) -> i32
  %state = memref.get_global @state : memref<5xindex>
  %allocations = affine.load %state[1] : memref<5xindex>
  %frees = affine.load %state[2] : memref<5xindex>
  %copies = affine.load %state[3] : memref<5xindex>
  %sum = affine.load %state[4] : memref<5xindex>
  return %answer, %allocations, %frees, %copies, %sum : i32, index, index, index, index
}

// The program's own buffer does not reach the hook that frees.
// IR-LABEL: func.func @own(
// IR-NEXT:    memref.alloc(
// IR-NEXT:    memref.load
// IR-NEXT:    return
func.func @own(%i: index) -> i32 {
  %m = memref.alloc() : memref<4xi32>
  %x = memref.load %m[%i] : memref<4xi32>
  return %x : i32
}

// Nor does one that an op allocates by itself.
// IR-LABEL: func.func @packed(
// IR:         %[[OWN:.*]] = braid.pack
// IR:         call @pool_allocate
// IR:         linalg.copy ins(%[[OWN]]
// IR-NEXT:    memref.dealloc %[[OWN]]
func.func @packed(%t: tensor<4xi32>, %mask: tensor<4xi1>) -> tensor<?xi32> {
  %r = braid.pack %t mask %mask : (tensor<4xi32>, tensor<4xi1>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
