#include "braid/transforms/Pipeline.h"

#include "braid/transforms/bufferize/Bufferize.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/simplify/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::braid;

static void buildAround(OpPassManager &passes,
                        std::unique_ptr<Pass> bufferizer) {
  if (takesWritableArguments(*bufferizer))
    passes.addPass(createWritableArgumentsPass());
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  // Arithmetic on whole tensors has no buffer form of its own.
  passes.addPass(createBraidElementwiseToLinalgPass());
  passes.addPass(createBraidCanonicalizePass());
  passes.addPass(createBraidCSEPass());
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

void braid::registerPipeline() {
  auto build = [](OpPassManager &passes, StringRef flags,
                  function_ref<LogicalResult(const Twine &)> onError) {
    std::unique_ptr<Pass> bufferizer = createBufferizePass();
    if (failed(bufferizer->initializeOptions(flags, onError)))
      return failure();
    buildAround(passes, std::move(bufferizer));
    return success();
  };
  registerPassPipeline("braid-pipeline",
                       "Lowers guards, inlines, bufferizes and cleans up; "
                       "takes the options of --braid-bufferize",
                       build, [](auto) {});
}
