// RUN: braid-opt %s --braid-plan-memory=remarks --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=memref.view

// expected-note @below {{see here}}
func.func @returned() -> memref<4xi32> {
  // expected-remark @below {{stays an allocation: it is returned to a caller that cannot lend memory for it}}
  %m = memref.alloc() : memref<4xi32>
  return %m : memref<4xi32>
}

func.func @unbounded(%n: index) {
  // expected-remark @below {{its size has no known bound}}
  %m = memref.alloc(%n) : memref<?xi32>
  // expected-remark @below {{its size has no known bound below 256 TiB}}
  %huge = memref.alloc() : memref<4294967296x4294967296xi32>
  // expected-remark @below {{its layout or its elements have no view of bytes}}
  %strided = memref.alloc() : memref<4xi32, strided<[2]>>
  // expected-remark @below {{it is marked bufferization.manual_deallocation}}
  %manual = memref.alloc() {bufferization.manual_deallocation} : memref<4xi32>
  return
}

// A loop that never runs leaves the size as it was.
func.func @loop_result() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %size = scf.for %i = %c8 to %c0 step %c1 iter_args(%n = %c8) -> index {
    %next = arith.addi %n, %c1 : index
    scf.yield %next : index
  }
  // expected-remark @below {{its size has no known bound}}
  %m = memref.alloc(%size) : memref<?xi32>
  return
}

func.func private @keep_address(index)

func.func @address_kept_on_one_path(%c: i1) {
  // expected-remark @below {{it goes where it cannot be followed}}
  %m = memref.alloc() : memref<4xi32>
  // expected-note @below {{see here}}
  %address = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  call @keep_address(%address) : (index) -> ()
  scf.if %c {
    memref.dealloc %m : memref<4xi32>
  }
  return
}

func.func private @keep(memref<4xi32>)

func.func @kept_on_one_path(%c: i1) {
  // expected-remark @below {{it goes where it cannot be followed, and is not seen to be freed on every path}}
  %m = memref.alloc() : memref<4xi32>
  scf.if %c {
    // expected-note @below {{see here}}
    func.call @keep(%m) : (memref<4xi32>) -> ()
  } else {
    memref.dealloc %m : memref<4xi32>
  }
  return
}

func.func private @consume(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  return
}

func.func @freed_by_callee() {
  // expected-remark @below {{a callee or another op than memref.dealloc frees}}
  %m = memref.alloc() : memref<4xi32>
  // expected-note @below {{see here}}
  call @consume(%m) : (memref<4xi32>) -> ()
  return
}

func.func @parallel() {
  // expected-note @below {{see here}}
  scf.forall (%i) in (4) {
    // expected-remark @below {{its region may run several times at once}}
    %m = memref.alloc() : memref<4xi32>
    memref.dealloc %m : memref<4xi32>
  }
  return
}

func.func @detached(%x: i32) -> !async.token {
  // expected-remark @below {{asynchronous work may use it, and has no known end}}
  %m = memref.alloc() : memref<i32>
  %t = async.execute {
    // expected-note @below {{see here}}
    memref.store %x, %m[] : memref<i32>
    async.yield
  }
  return %t : !async.token
}

func.func @carried_by_blocks(%c: i1, %start: memref<i32>) {
  cf.br ^loop(%start : memref<i32>)
^loop(%old: memref<i32>):
  // expected-remark @below {{a loop carries it in too many values, between blocks}}
  %new = memref.alloc() : memref<i32>
  memref.copy %old, %new : memref<i32> to memref<i32>
  cf.cond_br %c, ^loop(%new : memref<i32>), ^exit
^exit:
  return
}

// -----

// The callee may have kept the first buffer, which then lives until it is freed.
// CHECK: memref.view
// CHECK: memref.view
func.func private @keep(memref<4xi32>)

// expected-remark @below {{an arena of 32 bytes, of which at most 32 are alive at once}}
func.func @lent(%x: i32, %c: i1) {
  %m = memref.alloc() : memref<4xi32>
  call @keep(%m) : (memref<4xi32>) -> ()
  %other = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%other : memref<4xi32>)
  scf.if %c {
    memref.dealloc %m : memref<4xi32>
  } else {
    memref.dealloc %m : memref<4xi32>
  }
  return
}
