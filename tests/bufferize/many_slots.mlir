// Many carried tensors that start as one are told apart without tests at run time.

// RUN: braid-opt %s --braid-bufferize=strict-loops > %t
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=extract_aligned_pointer < %t
// RUN: braid-run %t --no-pipeline --stats --arg=1 --arg=12 2>&1 | FileCheck %s --match-full-lines

!t = tensor<4xi64>

// Each step adds the newest tensor to the oldest: 2, 3, ... 11, then 13 and 16.
// IR:         scf.for
// CHECK:      16
// CHECK:      allocations: [[COUNT:[1-9]|10]]
// CHECK-NEXT: frees: [[COUNT]]
func.func @main(%x: i64, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.from_elements %x, %x, %x, %x : !t
  %r:10 = scf.for %k = %c0 to %steps step %c1
      iter_args(%a0 = %t, %a1 = %t, %a2 = %t, %a3 = %t, %a4 = %t,
                %a5 = %t, %a6 = %t, %a7 = %t, %a8 = %t, %a9 = %t)
      -> (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t) {
    %empty = tensor.empty() : !t
    %new = linalg.add ins(%a0, %a9 : !t, !t) outs(%empty : !t) -> !t
    scf.yield %new, %a0, %a1, %a2, %a3, %a4, %a5, %a6, %a7, %a8 : !t, !t, !t, !t, !t, !t, !t, !t, !t, !t
  }
  %newest = tensor.extract %r#0[%c0] : !t
  vector.print %newest : i64
  return
}
