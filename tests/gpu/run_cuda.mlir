// The CUDA runtime, on a fake driver.

// DEFINE: %{run} = env BRAID_CUDA_DRIVER=%driver braid-run

// A chain of 1,000 launches needs one stream and no event but the last. As a graph, it has one
// batch on streams, one that is captured, and a shorter one at the end.
// RUN: %{run} %example --cuda 2>&1 | FileCheck %s --check-prefix=STREAMS
// STREAMS: cuLaunchKernelEx=1000
// STREAMS-NEXT: cuEventRecord={{.$}}
// STREAMS: cuGraphLaunch=0
// RUN: %{run} %example --cuda=sm_80 --graphs 2>&1 | FileCheck %s --check-prefix=GRAPHS
// GRAPHS: cuStreamBeginCapture_v2=1
// GRAPHS: cuGraphLaunch=6

// RUN: env BRAID_CUDA_DRIVER=%t.missing not braid-run %example --cuda 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: the program needs a GPU, but NVIDIA's driver cannot be loaded
// RUN: env FAKE_CUDA_NO_DEVICE=1 BRAID_CUDA_DRIVER=%driver not braid-run %example --cuda 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE: error: the program needs a GPU, but NVIDIA's driver cannot start: CUDA_ERROR_NO_DEVICE
// RUN: not braid-run %example --cuda='sm_80},cse{' 2>&1 | FileCheck %s --check-prefix=CHIP
// CHIP: error: --cuda takes a chip such as sm_90

!B = memref<?xi32>

module attributes {gpu.container_module} {
gpu.module @kernels {
  gpu.func @step(%to: !B, %from: !B, %rounds: i32) kernel {
    %i = gpu.global_id x
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %first = memref.load %from[%i] : !B
    %last = scf.for %round = %zero to %rounds step %one iter_args(%x = %first) -> i32 : i32 {
      %tripled = arith.muli %x, %three : i32
      %next = arith.addi %tripled, %one : i32
      scf.yield %next : i32
    }
    memref.store %last, %to[%i] : !B
    gpu.return
  }
}

// Three buffers rotate, and the scalar changes if `%mask` lets it. The result is that of the sum of
// the scalars in rounds of `3 x + 1`, from zero.
// RUN: %{run} %s --cuda --graphs --arg=0 2>&1 | FileCheck %s --check-prefix=ROTATE
// ROTATE: {{^}}-1024443104{{$}}
// ROTATE: cuGraphInstantiateWithFlags=3
// ROTATE-NEXT: cuGraphExecUpdate_v2=0
// ROTATE-NEXT: cuGraphLaunch=14
// RUN: %{run} %s --cuda --graphs --arg=-1 2>&1 | FileCheck %s --check-prefix=SCALARS
// SCALARS: {{^}}926282384{{$}}
// SCALARS: cuGraphExecUpdate_v2=8
func.func @main(%mask: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %steps = arith.constant 2000 : i32
  %a = gpu.alloc host_shared (%c1) : !B
  %b = gpu.alloc(%c1) : !B
  %c = gpu.alloc(%c1) : !B
  gpu.memset %a, %zero : !B, i32
  %last:3 = scf.for %i = %zero to %steps step %one iter_args(%x = %a, %y = %b, %z = %c) -> (!B, !B, !B) : i32 {
    %more = arith.andi %i, %mask : i32
    %rounds = arith.addi %more, %one : i32
    gpu.launch_func @kernels::@step blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%y : !B, %x : !B, %rounds : i32)
    scf.yield %y, %z, %x : !B, !B, !B
  }
  gpu.memcpy %a, %last#0 : !B, !B
  %r = memref.load %a[%c0] : !B
  gpu.dealloc %a : !B
  gpu.dealloc %b : !B
  gpu.dealloc %c : !B
  return %r : i32
}

// RUN: %{run} %s --cuda --graphs --entry=looks 2>&1 | FileCheck %s --check-prefix=LOOKS
// LOOKS: run_cuda.mlir:[[@LINE+11]]:{{.*}} remark: this loop runs on streams: the host waits for a result
// LOOKS: {{^}}121{{$}}
// LOOKS: cuGraphLaunch=0
func.func @looks() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %limit = arith.constant 100 : i32
  %a = gpu.alloc host_shared (%c1) : !B
  gpu.memset %a, %zero : !B, i32
  %r = scf.while : () -> i32 {
    gpu.launch_func @kernels::@step clusters in (%c1, %c1, %c1) blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : !B, %a : !B, %one : i32)
    %x = memref.load %a[%c0] : !B
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    scf.yield
  }
  gpu.dealloc %a : !B
  return %r : i32
}
}
