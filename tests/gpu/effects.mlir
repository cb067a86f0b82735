// RUN: split-file %s %t

// The effects are recorded, and still keep two readers apart once the kernel is a binary.
// RUN: braid-opt %t/copy.mlir --braid-gpu-effects --nvvm-attach-target --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv \
// RUN:   --reconcile-unrealized-casts --gpu-module-to-binary=format=isa -o %t/binary.mlir
// RUN: braid-opt %t/binary.mlir --braid-gpu-async=lowering=braid | FileCheck %s
// CHECK: %[[FIRST:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: gpu.launch_func async [%[[FIRST]]] {{.*}} {braid.effects = ["write", "read", "none"]}
// CHECK-NEXT: %[[SECOND:.*]] = gpu.wait async{{$}}
// CHECK-NEXT: gpu.launch_func async [%[[SECOND]]]

// The PTX shows that the kernel takes bare pointers.
// RUN: braid-opt %t/binary.mlir --braid-to-llvm | FileCheck %s --check-prefix=BARE
// RUN: braid-opt %t/opaque.mlir --braid-to-llvm=bare-pointers | FileCheck %s --check-prefix=BARE
// BARE: gpu.launch_func {{.*}} args(%{{[a-z0-9]+}} : !llvm.ptr, %{{[a-z0-9]+}} : !llvm.ptr, %{{[a-z0-9]+}} : !llvm.ptr)

// RUN: not braid-opt %t/wrong.mlir --braid-to-llvm 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: @k::@two has 2 parameters, but this launch gives it 5, or 1 with bare pointers
// RUN: not braid-opt %t/wrong.mlir --braid-gpu-async 2>&1 | FileCheck %s --check-prefix=WORDS
// WORDS: error: braid.effects must list "none", "read" or "write" for each of the 1 arguments

//--- copy.mlir
!B = memref<4xf32>
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @copy(%to: !B, %from: !B, %unused: !B) kernel {
      %i = gpu.thread_id x
      %view = memref.cast %from : !B to memref<?xf32>
      %x = memref.load %view[%i] : memref<?xf32>
      memref.store %x, %to[%i] : !B
      gpu.return
    }
  }
  func.func @f(%a: !B {llvm.noalias}, %b: !B {llvm.noalias}, %c: !B {llvm.noalias}) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%b : !B, %a : !B, %c : !B)
    gpu.launch_func @k::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%c : !B, %a : !B, %b : !B)
    return
  }
}

//--- opaque.mlir
!B = memref<4xf32>
module attributes {gpu.container_module} {
  gpu.binary @k [#gpu.object<#nvvm.target, "">]
  func.func @f(%a: !B) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@three blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : !B, %a : !B, %a : !B)
    return
  }
}

//--- wrong.mlir
module attributes {gpu.container_module} {
  gpu.binary @k [#gpu.object<#nvvm.target, assembly = ".entry two(.param .u64 a, .param .u64 b)">]
  func.func @f(%a: memref<4xf32>) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @k::@two blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<4xf32>)
        {braid.effects = ["modify"]}
    return
  }
}
