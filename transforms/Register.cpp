#include "braid/transforms/Register.h"

#include "braid/dialect/Ops.h"
#include "braid/dialect/models/AsyncModels.h"
#include "braid/dialect/models/BufferizationModels.h"
#include "braid/transforms/Pipeline.h"
#include "braid/transforms/arrays/Passes.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/inline/Passes.h"
#include "braid/transforms/lower_tasks/Passes.h"
#include "braid/transforms/optimize/Passes.h"
#include "braid/transforms/plan_memory/Passes.h"
#include "braid/transforms/simplify/Passes.h"
#include "braid/transforms/to_llvm/Passes.h"

using namespace mlir;

void braid::registerDialects(DialectRegistry &registry) {
  registry.insert<BraidDialect>();
  registerAsyncModels(registry);
  registerBufferizationModels(registry);
  registerBufferizerDialect(registry);
  registerArrayExtensions(registry);
  registerGuardExtensions(registry);
  registerInlinerExtensions(registry);
}

void braid::registerPasses() {
  registerArrayPasses();
  registerBufferizePasses();
  registerConvertPasses();
  registerGpuPasses();
  registerGuardPasses();
  registerInlinePasses();
  registerLowerTasksPasses();
  registerOptimizePasses();
  registerPlanMemoryPasses();
  registerSimplifyPasses();
  registerToLLVMPasses();
  registerPipeline();
}
