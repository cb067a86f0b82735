#include "braid/transforms/Pipeline.h"

#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void braid::buildPipeline(OpPassManager &passes) {
  passes.addPass(createLowerGuardsPass());
  passes.addPass(createBraidInlinePass());
  // Arithmetic on whole tensors has no buffer form of its own.
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createCSEPass());
  passes.addPass(createBufferizePass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createCSEPass());
}
