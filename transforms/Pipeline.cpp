#include "braid/transforms/Pipeline.h"

#include "braid/transforms/bufferize/Bufferize.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/optimize/Passes.h"
#include "braid/transforms/simplify/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::braid;

static void buildAround(OpPassManager &passes, std::unique_ptr<Pass> bufferizer,
                        std::unique_ptr<Pass> optimizer = nullptr) {
  if (takesWritableArguments(*bufferizer))
    passes.addPass(createWritableArgumentsPass());
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  if (optimizer) {
    // It starts with the three passes below.
    passes.addPass(std::move(optimizer));
  } else {
    // Arithmetic on whole tensors has no buffer form of its own.
    passes.addPass(createBraidElementwiseToLinalgPass());
    passes.addPass(createBraidCanonicalizePass());
    passes.addPass(createBraidCSEPass());
  }
  passes.addPass(std::move(bufferizer));
  passes.addPass(createBraidCanonicalizePass());
  passes.addPass(createBraidCSEPass());
}

void braid::buildPipeline(OpPassManager &passes, PipelineOptions options) {
  buildAround(passes,
              createBufferizePass({options.remarks, options.strictLoops}));
}

void braid::buildPipelineWith(OpPassManager &passes,
                              const BufferizeOptions &options) {
  buildAround(passes, createBufferizePassWith(options));
}

void braid::buildOptimizingPipeline(OpPassManager &passes,
                                    const OptimizePassOptions &optimize,
                                    const BufferizeOptions &options) {
  buildAround(passes, createBufferizePassWith(options),
              createOptimizePass(optimize));
}

namespace {
struct OptimizerFlags : PassPipelineOptions<OptimizerFlags> {
  Option<bool> optimize{*this, "optimize"};
  Option<bool> fastMath{*this, "fast-math"};
  Option<bool> parallel{*this, "parallel"};
  Option<unsigned> vectorBits{*this, "vector-bits"};
  Option<bool> remarks{*this, "remarks"};
};
} // namespace

static LogicalResult
buildFromFlags(OpPassManager &passes, StringRef flags,
               function_ref<LogicalResult(const Twine &)> onError) {
  SmallVector<StringRef> forOptimizer, forBufferizer;
  for (StringRef flag : llvm::split(flags, ' ')) {
    StringRef name = flag.split('=').first;
    bool isOwn = llvm::is_contained(
        {"optimize", "fast-math", "parallel", "vector-bits"}, name);
    if (isOwn || name == "remarks")
      forOptimizer.push_back(flag);
    if (!isOwn && !flag.empty())
      forBufferizer.push_back(flag);
  }

  std::string error;
  llvm::raw_string_ostream errors(error);
  OptimizerFlags own;
  if (failed(own.parseFromString(llvm::join(forOptimizer, " "), errors)))
    return onError(error);
  if (!own.optimize && (own.fastMath || own.parallel || own.vectorBits))
    return onError("fast-math, parallel and vector-bits need the option "
                   "optimize\n");
  std::unique_ptr<Pass> bufferizer = createBufferizePass();
  if (failed(bufferizer->initializeOptions(llvm::join(forBufferizer, " "),
                                           onError)))
    return failure();
  buildAround(passes, std::move(bufferizer),
              own.optimize ? createOptimizePass({own.fastMath, own.parallel,
                                                 own.vectorBits, own.remarks})
                           : nullptr);
  return success();
}

void braid::registerPipeline() {
  registerPassPipeline("braid-pipeline",
                       "Lowers guards, inlines, bufferizes and cleans up; "
                       "takes the options of --braid-bufferize, and with "
                       "`optimize` those of --braid-optimize",
                       buildFromFlags, [](auto) {});
}
