#include "braid/transforms/bufferize/Bufferize.h"

#include "Stages.h"
#include "braid/transforms/bufferize/Passes.h"
#include "braid/transforms/bufferize/finalize/Finalize.h"
#include "braid/transforms/bufferize/in_place/InPlace.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/bufferize/prepare/Prepare.h"
#include "braid/transforms/bufferize/storage/Storage.h"
#include "braid/transforms/bufferize/to_memref/ToMemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

LogicalResult braid::runBufferize(Operation *root,
                                  const BufferizeOptions &options) {
  if (failed(options.verify(root->getLoc())))
    return failure();
  FailureOr<Functions> functions = prepare(root, options);
  if (failed(functions))
    return failure();
  auto passed = [&](Stage stage, LogicalResult result) {
    // What stays on tensors breaks the promises of the stages.
    return functions->selection.isPartial ? succeeded(result)
                                          : hasPassed(stage, root, result);
  };
  return success(passed(Stage::Prepare, success()) &&
                 passed(Stage::InPlace, placeWrites(*functions)) &&
                 passed(Stage::ToMemRef, convertToMemRefs(root, *functions)) &&
                 passed(Stage::Storage, placeBuffers(*functions)) &&
                 passed(Stage::Finalize, finalize(*functions)));
}

void braid::getBufferizeDependentDialects(DialectRegistry &registry) {
  createBufferizePass()->getDependentDialects(registry);
}

void braid::registerBufferizerDialect(DialectRegistry &registry) {
  registry.insert<InternalDialect>();
}
