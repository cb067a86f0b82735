#include "braid/tools/program/Lowering.h"

#include "braid/tools/Upstream.h"
#include "braid/tools/program/Globals.h"
#include "braid/transforms/Pipeline.h"
#include "braid/transforms/bufferize/Options.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/optimize/Passes.h"
#include "braid/transforms/plan_memory/Passes.h"
#include "braid/transforms/to_llvm/Passes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassRegistry.h"

namespace mlir::braid {

/// Verifies once, at the end; after each pass it would double the time taken.
static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> addPasses) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(false);
  addPasses(passes);
  return failure(failed(passes.run(module)) || failed(verify(module)));
}

LogicalResult lowerToBuffers(ModuleOp module, const LoweringOptions &options) {
  if (!options.pipeline)
    return success();
  return runPasses(module, [&](OpPassManager &passes) {
    if (!options.optimize)
      return buildPipeline(passes, {options.remarks});
    BufferizeOptions bufferize;
    bufferize.remarks = options.remarks;
    buildOptimizingPipeline(passes,
                            {options.fastMath, options.parallel,
                             options.vectorBits, options.remarks},
                            bufferize);
  });
}

/// By name, since which of upstream's passes exist depends on its build.
static void addCudaPasses(OpPassManager &passes, const LoweringOptions &options,
                          StringRef chip) {
  registerUpstreamPasses();
  (void)parsePassPipeline(
      "gpu-launch-sink-index-computations,gpu-kernel-outlining", passes);
  GpuAsyncPassOptions threading;
  threading.lowering = GpuLowering::Braid;
  threading.remarks = options.remarks;
  threading.graphs = options.graphs;
  passes.addPass(createGpuAsyncPass(threading));
  (void)parsePassPipeline(("nvvm-attach-target{O=3 chip=" + chip +
                           "},"
                           "gpu.module(convert-linalg-to-loops,expand-strided-"
                           "metadata,lower-affine,convert-scf-to-cf,"
                           "convert-gpu-to-nvvm,reconcile-unrealized-casts),"
                           "gpu-module-to-binary{format=isa}")
                              .str(),
                          passes);
}

LogicalResult lowerToUpstream(ModuleOp module, const LoweringOptions &options) {
  return runPasses(module, [&](OpPassManager &passes) {
    if (options.arena) {
      PlanMemoryPassOptions planning;
      planning.arena = *options.arena;
      planning.remarks = options.remarks;
      passes.addPass(createPlanMemoryPass(planning));
    }
    passes.addPass(createConvertFromBraidPass());
    if (options.cuda) {
      // Upstream's lowering of kernels makes its ops, but does not load it.
      module.getContext()->getOrLoadDialect("index");
      addCudaPasses(passes, options, *options.cuda);
    }
  });
}

LogicalResult lowerToLLVM(ModuleOp module,
                          function_ref<void(OpPassManager &)> addFirst) {
  if (failed(checkGlobalsFit(module)))
    return failure();
  return runPasses(module, [&](OpPassManager &passes) {
    if (addFirst)
      addFirst(passes);
    passes.addPass(createToLLVMPass({/*checkAllocations=*/true}));
  });
}

} // namespace mlir::braid
