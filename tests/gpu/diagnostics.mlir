// RUN: split-file %s %t
// RUN: braid-opt %t/warnings.mlir --braid-gpu-async --split-input-file --verify-diagnostics
// RUN: grep -v "// exp" %t/warnings.mlir > %t/plain.mlir
// RUN: braid-opt %t/plain.mlir --braid-gpu-async=lowering=braid --split-input-file 2>&1 >%t/out | count 0
// RUN: braid-opt %t/plain.mlir --braid-gpu-async=lowering=stock --split-input-file 2>&1 >%t/out | count 0
// RUN: braid-opt %t/remarks.mlir --braid-gpu-async=remarks --verify-diagnostics
// RUN: braid-opt %t/errors.mlir --braid-lower-gpu-tokens --split-input-file --verify-diagnostics

//--- warnings.mlir
func.func @carried(%a: memref<8xi32>, %v: i32, %n: index) {
  // expected-warning @+1 {{stock --gpu-to-llvm would take a stream that is carried through here for an event; use --braid-gpu-async=lowering=stock for it, or lowering=braid for --braid-to-llvm}}
  scf.for %i = %n to %n step %n {
    gpu.memset %a, %v : memref<8xi32>, i32
  }
  return
}

func.func @only_the_first_is_reported(%a: memref<8xi32>, %v: i32, %flag: i1) {
  scf.if %flag {
    gpu.memset %a, %v : memref<8xi32>, i32
  }
  return
}

// -----

func.func @joined(%a: memref<8xi32>, %v: i32) {
  %b = gpu.alloc () : memref<8xi32>
  gpu.memset %a, %v : memref<8xi32>, i32
  // expected-warning @+1 {{would leak a stream that joins another here}}
  gpu.memcpy %b, %a : memref<8xi32>, memref<8xi32>
  return
}

// -----

module attributes {gpu.container_module} {
  func.func @deferred(%a: memref<8xi32>, %v: i32) {
    // expected-warning @+1 {{would take the stream that this task yields for an event if the nvvm dialect is loaded}}
    %filled = async.execute {
      gpu.memset %a, %v : memref<8xi32>, i32
      async.yield
    }
    async.await %filled : !async.token
    return
  }
}

//--- remarks.mlir
func.func @reasons(%a: memref<8xi32>, %v: i32, %i: index) {
  gpu.memset %a, %v : memref<8xi32>, i32
  // expected-remark @+1 {{the host waits: this op may touch memory that pending gpu work uses}}
  memref.store %v, %a[%i] : memref<8xi32>
  %unused = async.execute {
    gpu.memset %a, %v : memref<8xi32>, i32
    // expected-remark @+1 {{the host waits: no consumer of this task can take over its gpu work}}
    async.yield
  }
  %b = gpu.alloc () : memref<8xi32>
  // expected-remark @+1 {{the host waits: pending gpu work is not carried past this point}}
  return
}

//--- errors.mlir
func.func @not_outlined(%n: index) {
  // expected-error @+1 {{cannot lower gpu.launch; run --gpu-kernel-outlining first}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @empty() kernel {
      gpu.return
    }
  }
  func.func @not_compiled(%n: index) {
    // expected-error @+1 {{cannot lower a launch of @kernels::@empty, which is still a gpu.func}}
    gpu.launch_func @kernels::@empty blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

func.func @no_such_call(%a: memref<8xi64>, %v: i64) {
  // expected-error @+1 {{failed to legalize operation 'gpu.memset'}}
  gpu.memset %a, %v : memref<8xi64>, i64
  return
}
