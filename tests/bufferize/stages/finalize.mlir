// RUN: braid-opt %s --braid-bufferize-finalize | FileCheck %s --implicit-check-not=braid_internal
// RUN: braid-opt %s --braid-bufferize-finalize=remarks --verify-diagnostics -o %t
// MLIR 22 checks the designators below even when it is not asked to.
// RUN: sed s/expected-// %s | not braid-opt --braid-bufferize-finalize=strict-loops 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=error:

!M = memref<?xi32>

module attributes {braid_internal.stage = "storage"} {

// CHECK-LABEL: func.func private @outside_loops(
// CHECK-NEXT:    %[[M:.*]] = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xi32>
// CHECK-NEXT:    %[[OWN:.*]] = memref.alloc(%arg0) : memref<?xi32>
// CHECK-NEXT:    memref.copy %[[OWN]], %[[M]]
// CHECK-NEXT:    return
func.func private @outside_loops(%n: index) attributes {braid_internal.convention = #braid_internal.convention<>} {
  %m = braid_internal.alloc(%n) because new_tensor : !M
  %own = memref.alloc(%n) : !M
  %taken = braid_internal.take %own : !M
  braid_internal.memcpy %taken, %m because snapshot : !M to !M
  braid_internal.keep_alive %m : !M
  return
}

func.func private @called_in_loop(%a: !M, %b: !M) {
  // STRICT: :[[@LINE+2]]:3: error: copy left in a loop
  // expected-remark @below {{copy left in a loop: the old contents are still needed}}
  braid_internal.memcpy %a, %b because still_needed : !M to !M
  return
}

func.func @in_loop(%n: index) {
  scf.for %i = %n to %n step %n {
    // Growth ends, so it is no error.
    // expected-remark @below {{allocation left in a loop: the buffer grows when it is too small}}
    %grown = braid_internal.alloc(%i) because growth : !M
    %own = memref.alloc(%n) : !M
    // STRICT: :[[@LINE+2]]:14: error: allocation left in a loop
    // expected-remark @below {{allocation left in a loop: the op allocates its own result}}
    %taken = braid_internal.take %own because allocating_op : !M
    func.call @called_in_loop(%grown, %taken) : (!M, !M) -> ()
  }
  return
}

}
