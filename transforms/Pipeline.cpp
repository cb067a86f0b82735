#include "braid/transforms/Pipeline.h"

#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/simplify/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace {
struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  Option<bool> remarks{
      *this, "remarks",
      llvm::cl::desc(
          "Name each allocation and copy left in a loop, and its reason")};
  Option<bool> strictLoops{
      *this, "strict-loops",
      llvm::cl::desc("Make each allocation or copy left in a loop an error")};
};
} // namespace

void braid::buildPipeline(OpPassManager &passes, PipelineOptions options) {
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  // Arithmetic on whole tensors has no buffer form of its own.
  passes.addPass(createBraidElementwiseToLinalgPass());
  passes.addPass(createBraidCanonicalizePass());
  passes.addPass(createBraidCSEPass());
  passes.addPass(createBufferizePass({options.remarks, options.strictLoops}));
  passes.addPass(createBraidCanonicalizePass());
  passes.addPass(createBraidCSEPass());
}

void braid::registerPipeline() {
  PassPipelineRegistration<PipelineFlags>(
      "braid-pipeline", "Lowers guards, inlines, bufferizes and cleans up",
      [](OpPassManager &passes, const PipelineFlags &flags) {
        buildPipeline(passes, {flags.remarks, flags.strictLoops});
      });
}
