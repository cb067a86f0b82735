// RUN: braid-opt %s --braid-lower-guards --mlir-print-local-scope | FileCheck %s

func.func private @step(i32) -> i32

// CHECK-LABEL: @flat
// CHECK:      %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT: %[[A:.*]] = call @step(%arg0)
// CHECK-NEXT: %[[OK:.*]] = arith.cmpi eq, %[[A]], %[[ZERO]]
// CHECK-NEXT: %[[B:.*]] = scf.if %[[OK]]
// CHECK-NEXT:   %[[NEW:.*]] = func.call @step(%arg0)
// CHECK-NEXT:   scf.yield %[[NEW]]
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %[[A]]
// CHECK-NEXT: }
// CHECK-NEXT: %[[OK:.*]] = arith.cmpi eq, %[[B]], %[[ZERO]]
// CHECK-NEXT: scf.if %[[OK]] {
// CHECK-NEXT:   func.call @step(%[[B]])
// CHECK-NEXT: }
// CHECK-NEXT: return %[[B]]
func.func @flat(%x: i32) -> i32 {
  %status = braid.guard {
    %a = func.call @step(%x) : (i32) -> i32
    braid.check %a
    %b = func.call @step(%x) : (i32) -> i32
    braid.check %b
    %c = func.call @step(%b) : (i32) -> i32
    braid.yield
  }
  return %status : i32
}

// CHECK-LABEL: @no_check
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0
// CHECK-NEXT: return %[[ZERO]], %arg0
func.func @no_check(%x: f32) -> (i32, f32) {
  %status, %y = braid.guard -> f32 {
    braid.yield %x : f32
  }
  return %status, %y : i32, f32
}

// The old tensor and its update come out as one result.
// CHECK-LABEL: @one_owner
// CHECK:      %[[T:.*]] = scf.if
// CHECK-NEXT:   %[[NEW:.*]] = linalg.fill
// CHECK-NEXT:   scf.yield %[[NEW]] : tensor
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg1 : tensor
// CHECK-NEXT: }
// CHECK-NEXT: return %[[T]]
func.func @one_owner(%s: i32, %t: tensor<?xi32>) -> tensor<?xi32> {
  %status, %r = braid.guard -> tensor<?xi32> {
    braid.check %s else %t : tensor<?xi32>
    %u = linalg.fill ins(%s : i32) outs(%t : tensor<?xi32>) -> tensor<?xi32>
    braid.yield %u : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// CHECK-LABEL: @loops_keep_dialect_and_attributes
// CHECK: scf.for
// CHECK: scf.while
// CHECK: } attributes {counted}
// CHECK: braid.while
// CHECK: } attributes {open}
func.func @loops_keep_dialect_and_attributes(%s: i32, %c: i1) {
  %status = braid.guard {
    scf.for %i = %s to %s step %s : i32 {
      %inner = braid.guard {
        braid.check %i
        braid.yield
      }
    }
    scf.for %i = %s to %s step %s : i32 {
      braid.check %i
    } {counted}
    braid.while : () -> () {
      braid.check %s
      braid.condition(%c)
    } do {
      braid.yield
    } attributes {open}
    braid.yield
  }
  return
}

// CHECK-LABEL: @affine_symbol
// CHECK:      %[[BOUND:.*]] = arith.addi %arg1, %arg1
// CHECK:      scf.if
// CHECK-NEXT: %[[BOUND:.*]] = arith.addi %arg1, %arg1
// CHECK-NEXT: affine.for %{{.*}} = 0 to %[[BOUND]]
func.func @affine_symbol(%s: i32, %n: index, %m: memref<?xi32>) {
  %status = braid.guard {
    braid.check %s
    %bound = arith.addi %n, %n : index
    braid.check %s
    affine.for %i = 0 to %bound {
      affine.store %s, %m[%i] : memref<?xi32>
    }
    braid.yield
  }
  return
}
