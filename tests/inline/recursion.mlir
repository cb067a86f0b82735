// RUN: braid-opt %s --split-input-file --braid-inline -o %t
// RUN: FileCheck %s < %t

// More iterations, or a second run, expand nothing further.
// RUN: braid-opt %s --split-input-file --braid-inline="max-iterations=16" | diff %t -
// RUN: braid-opt %t --split-input-file --braid-inline | diff %t -

// A cycle of single uses collapses into the function that it is entered by.
// CHECK-LABEL: func private @ping
// CHECK:         vector.print str "ping"
// CHECK-NEXT:    vector.print str "pong"
// CHECK-NEXT:    call @ping
// CHECK-NOT:   @pong
// CHECK:       func @main
// CHECK-NEXT:    call @ping
func.func private @pong() {
  vector.print str "pong"
  call @ping() : () -> ()
  return
}
func.func private @ping() {
  vector.print str "ping"
  call @pong() : () -> ()
  return
}
func.func @main() {
  call @ping() : () -> ()
  return
}

// -----

// A helper within a cycle is copied like any other, even if the cycle is
// entered through it.
// CHECK-LABEL: func private @evaluate
// CHECK-NEXT:    vector.print
// CHECK-NEXT:    call @evaluate
// CHECK-NEXT:    vector.print
// CHECK-NEXT:    call @evaluate
// CHECK-NOT:   @helper
func.func private @evaluate() {
  call @helper() : () -> ()
  call @helper() : () -> ()
  return
}
func.func private @helper() attributes {always_inline} {
  vector.print str "helper"
  call @evaluate() : () -> ()
  return
}
func.func @main() {
  call @helper() : () -> ()
  return
}
