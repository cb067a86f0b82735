// RUN: braid-opt %s --braid-plan-memory=report=%t.svg -o %t
// RUN: svg-text %t.svg | FileCheck %s --implicit-check-not='{{^}}script'

// A failure leaves the old picture, or says which file it could not write.
// RUN: cp %t.svg %t.old
// RUN: not braid-opt %s --braid-plan-memory='report=%t.svg capacity=1'
// RUN: diff %t.svg %t.old
// RUN: not braid-opt %s --braid-plan-memory=report=%t.missing/plan.svg 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: cannot write the report {{.*}}missing/plan.svg

// CHECK: text @f<&>\01: 128 bytes
// CHECK: title memref.alloc at <script>'a'</script>:3:4: 64 bytes at offset {{0|64}}
// CHECK: title memref.alloc at {{.*}}report.mlir:[[@LINE+4]]:8: 64 bytes at offset {{0|64}}
// CHECK: text peak: 128 bytes alive
func.func @"f<&>\01"() {
  %a = memref.alloc() : memref<64xi8> loc("<script>'a'</script>":3:4)
  %b = memref.alloc() : memref<64xi8>
  memref.copy %a, %b : memref<64xi8> to memref<64xi8>
  return
}
