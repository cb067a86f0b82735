// RUN: braid-opt %s --pass-pipeline="builtin.module(builtin.module(braid-inline))" | FileCheck %s

// Run on an inner module, the pass cannot see all uses of a `nested` function.
// CHECK:      module @inner
// CHECK-NEXT:   func nested @visible
// CHECK-NEXT:     return
// CHECK-NOT:  @hidden
module {
  module @inner {
    func.func nested @visible() {
      call @hidden() : () -> ()
      return
    }
    func.func private @hidden() { return }
  }
}
