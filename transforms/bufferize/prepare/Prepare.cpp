#include "braid/transforms/bufferize/prepare/Prepare.h"

#include "Steps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

FailureOr<Functions> bufferize::prepare(Operation *module) {
  FailureOr<Contents> contents = verifyBufferizable(module);
  if (failed(contents))
    return failure();
  for (Region *region : contents->graphs)
    liftBranches(*region, *contents);

  FailureOr<Functions> chosen = chooseConventions(module, *contents);
  if (failed(chosen))
    return failure();
  Functions &functions = *chosen;
  Semantics semantics(functions);
  SymbolTableCollection symbols;
  for (Function &function : functions.withWork()) {
    normalize(function.op);
    takeSnapshots(function.op, semantics, symbols);
    chooseDestinations(function.op, semantics);
  }
  if (contents->hasMemRefs) {
    replacePoisonMemRefs(module);
    assignMemRefs(functions);
  }

  for (Function &function : functions.withWork()) {
    if (contents->hasAsynchronousOps)
      keepAliveUntilComplete(function.op);
    if (!contents->graphs.empty() && failed(markBlockHandovers(function.op)))
      return failure();
    markHandovers(function, functions);
  }
  return chosen;
}
