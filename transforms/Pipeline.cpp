#include "braid/transforms/Pipeline.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void braid::buildPipeline(OpPassManager &passes) {
  passes.addPass(createCanonicalizerPass());
}
