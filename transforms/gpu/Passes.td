#ifndef BRAID_TRANSFORMS_GPU_PASSES_TD
#define BRAID_TRANSFORMS_GPU_PASSES_TD

include "mlir/Pass/PassBase.td"

def GpuAsyncPass : Pass<"braid-gpu-async"> {
  let summary = "Make gpu ops asynchronous, and block the host as late as possible";
  let description = [{
    Works on each function in three steps:

    1. Threads tokens through the synchronous gpu ops, so that an op follows
       those that it conflicts with. Tokens pass through loops and
       branches. The host waits before it touches memory that pending work
       uses, before an op whose effects are unknown, and before it returns.
    2. Defers a task's last wait to the task's consumers, by adding the token to
       its results. It declines if a consumer may run other than exactly once,
       or if the work uses the task's stack.
    3. Gives each result that holds a token exactly one use.

    Ops that are already asynchronous keep their own chains. Time is linear in
    the size of the function.

    Stock `--gpu-to-llvm` mishandles a token that passes through a loop or a
    branch, one that joins another and, with `nvvm` loaded, one that a task
    yields. `lowering=stock` makes none of these, and `lowering=braid` is for
    `--braid-to-llvm`. Without the option, the pass warns if it makes one.
  }];
  let options = [
    Option<"lowering", "lowering", "::mlir::braid::GpuLowering",
           "::mlir::braid::GpuLowering::Unspecified",
           "The lowering that the output is meant for", [{::llvm::cl::values(
      clEnumValN(::mlir::braid::GpuLowering::Unspecified, "unspecified",
                 "As braid, with a warning if stock would be wrong"),
      clEnumValN(::mlir::braid::GpuLowering::Braid, "braid", "--braid-to-llvm"),
      clEnumValN(::mlir::braid::GpuLowering::Stock, "stock", "--gpu-to-llvm"))}]>,
    Option<"remarks", "remarks", "bool", "false",
           "Give the reason for each host wait in a remark">,
    Option<"maxStreams", "max-streams", "unsigned", "16",
           "The most chains that are pending at any point, up to 32">,
    Option<"graphs", "graphs", "bool", "false",
           "Replay loops and functions as CUDA graphs; implies lowering=braid">,
  ];
  let dependentDialects = ["::mlir::gpu::GPUDialect"];
}

def GpuEffectsPass : Pass<"braid-gpu-effects"> {
  let summary = "Record on each launch what its kernel reads and writes";
  let description = [{
    Sets `braid.effects` from the kernel's body, so that `--braid-gpu-async` can
    run after the kernel has become a binary. That pass does the same first.
  }];
}

def LowerGpuTokensPass : Pass<"braid-lower-gpu-tokens", "::mlir::ModuleOp"> {
  let summary = "Lower the host's gpu ops to mgpu calls, and tokens to streams";
  let description = [{
    The first step of `--braid-to-llvm`. Each token becomes an `!llvm.ptr` to a
    stream that it owns, wherever it goes: through loops, branches, calls or
    tasks. A token's last use takes over its stream, an earlier use gets a new
    stream that follows it, and the stream of a token that dies unused is
    destroyed. Events exist only for the moment in which one stream joins
    another, so the two are never confused.

    A synchronous op runs on a stream of its own. `gpu.launch_func` keeps its
    form, with LLVM operands, until translation. `gpu.launch`, and a launch of a
    kernel that is still a `gpu.func`, are errors.
  }];
  let options = [
    Option<"barePointers", "bare-pointers", "bool", "false",
           "Pass each memref to a kernel as one pointer; known without this for PTX">,
  ];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::mlir::gpu::GPUDialect"];
}

#endif // BRAID_TRANSFORMS_GPU_PASSES_TD
