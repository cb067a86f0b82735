// RUN: braid-opt %s --braid-canonicalize | FileCheck %s

func.func private @live()
func.func private @dead()

// Upstream's pattern does not run on a condition with this many uses.
// CHECK-LABEL: func @nested
// CHECK:         scf.if
// CHECK-NEXT:      call @live
// CHECK-NEXT:    } else {
// CHECK-NEXT:      call @live
// CHECK-NEXT:    }
func.func @nested(%c: i1) -> tensor<70xi1> {
  scf.if %c {
    scf.if %c { func.call @live() : () -> () } else { func.call @dead() : () -> () }
  } else {
    scf.if %c { func.call @dead() : () -> () } else { func.call @live() : () -> () }
  }
  %uses = tensor.from_elements
      %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c,
      %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c,
      %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c,
      %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c,
      %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c, %c : tensor<70xi1>
  return %uses : tensor<70xi1>
}
