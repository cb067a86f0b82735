// RUN: braid-opt %s --braid-inline="max-iterations=16 remarks specialize=false" 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// RUN: braid-opt %s --braid-inline=max-iterations=16 | grep -c vector.print | FileCheck %s --check-prefix=BOUNDED
// BOUNDED: {{^[23]$}}

// No call names its own function, but each copy of @self brings another call.
llvm.func @self(%f: !llvm.ptr) {
  vector.print str "once"
  llvm.call %f(%f) : !llvm.ptr, (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: func @main
// CHECK:         vector.print
// CHECK-NEXT:    llvm.call @self
// CHECK-NEXT:    llvm.return
// REMARK: kept call to @self {{.*}} the callee is recursive
llvm.func @main() {
  %f = llvm.mlir.addressof @self : !llvm.ptr
  llvm.call @self(%f) : (!llvm.ptr) -> ()
  llvm.return
}
