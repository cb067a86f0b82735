// RUN: braid-opt %s --braid-gpu-async=lowering=braid -o %t

!B = memref<?xi32>

module attributes {gpu.container_module} {
gpu.binary @k [#gpu.object<#nvvm.target, "">]

// A launch gives back the stack that its arguments took.
// RUN: braid-run %s --shared-libs=%mock --entry=many --arg=120000 | FileCheck %s --check-prefix=MANY
// MANY: 120000
func.func @many(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %m = memref.alloca(%c1) : !B
  memref.store %zero, %m[%c0] : !B
  scf.for %i = %c0 to %n step %c1 {
    gpu.launch_func @k::@increment blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%m : !B)
  }
  %r = memref.load %m[%c0] : !B
  return %r : i32
}

// All work is on the caller's stream, which is still alive afterwards.
// RUN: braid-run %t --shared-libs=%mock --entry=own_stream 2>&1 | FileCheck %s --check-prefix=OWN
// OWN: {{^}}8{{$}}
// OWN: streams=1 host_waits=1
llvm.func @mgpuStreamCreate() -> !llvm.ptr
llvm.func @mgpuStreamSynchronize(!llvm.ptr)
llvm.func @mgpuStreamDestroy(!llvm.ptr)
func.func @own_stream() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %m = memref.alloca(%c1) : !B
  %stream = llvm.call @mgpuStreamCreate() : () -> !llvm.ptr
  %token = builtin.unrealized_conversion_cast %stream : !llvm.ptr to !gpu.async.token
  %filled = gpu.memset async [%token] %m, %seven : !B, i32
  gpu.launch_func <%stream : !llvm.ptr> @k::@increment blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%m : !B)
  llvm.call @mgpuStreamSynchronize(%stream) : (!llvm.ptr) -> ()
  llvm.call @mgpuStreamDestroy(%stream) : (!llvm.ptr) -> ()
  %r = memref.load %m[%c0] : !B
  return %r : i32
}

// Work is done even if its task fails, or one that was to take it over never starts.
// RUN: braid-run %t --shared-libs=%mock --entry=fails --arg=false | FileCheck %s --check-prefix=FAILS
// FAILS: 7
// FAILS-NEXT: 7
func.func @fails(%ok: i1) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %a = memref.alloca() : memref<1xi32>
  %b = memref.alloca() : memref<1xi32>
  affine.store %zero, %a[0] : memref<1xi32>
  affine.store %zero, %b[0] : memref<1xi32>
  %failing = async.execute {
    gpu.memset %a, %seven : memref<1xi32>, i32
    cf.assert %ok, "bad"
    async.yield
  }
  %sound = async.execute {
    gpu.memset %b, %seven : memref<1xi32>, i32
    async.yield
  }
  %skipped = async.execute [%sound, %failing] {
    gpu.memset %b, %zero : memref<1xi32>, i32
    async.yield
  }
  async.runtime.await %skipped : !async.token
  %x = affine.load %a[0] : memref<1xi32>
  %y = affine.load %b[0] : memref<1xi32>
  return %x, %y : i32, i32
}
}
