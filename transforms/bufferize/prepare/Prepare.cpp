#include "braid/transforms/bufferize/prepare/Prepare.h"

#include "Steps.h"
#include "braid/transforms/support/WritableArguments.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

void bufferize::markWritableArguments(FunctionOpInterface function) {
  if (function.isPrivate() || function.isExternal())
    return;
  BitVector unmarked = findUnmarkedTensors(function);
  for (unsigned index : unmarked.set_bits())
    function.setArgAttr(index,
                        bufferization::BufferizationDialect::kWritableAttrName,
                        BoolAttr::get(function.getContext(), true));
}

FailureOr<Functions> bufferize::prepare(Operation *module,
                                        const BufferizeOptions &options) {
  FailureOr<Selection> selection = hideStayingOps(module, options);
  if (failed(selection))
    return failure();
  FailureOr<Contents> contents =
      verifyBufferizable(module, options, *selection);
  if (failed(contents))
    return failure();
  if (options.writableArguments)
    module->walk([&](FunctionOpInterface function) {
      if (!selection->keptFunctions.contains(function))
        markWritableArguments(function);
    });
  for (Region *region : contents->graphs)
    liftBranches(*region, *contents);

  FailureOr<Functions> chosen =
      chooseConventions(module, *contents, options, *selection);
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
