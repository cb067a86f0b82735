#include "braid/transforms/bufferize/storage/Storage.h"

#include "Emitter.h"
#include "Planner.h"
#include "Scratch.h"
#include "ThreadBuffers.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

LogicalResult bufferize::placeBuffers(Functions &functions,
                                      raw_ostream *plans) {
  for (Function &function : functions.withWork()) {
    gatherThreadBuffers(function, functions.getOptions());
    shareScratch(function, functions.getOptions());
  }
  Families families(functions);
  Conventions conventions;
  for (Function &function : functions.withWork()) {
    FailureOr<StoragePlan> plan =
        planStorage(function, functions, families, conventions);
    if (failed(plan))
      return failure();
    if (plans) {
      AsmState names(function.op);
      plan->print(*plans << '@' << function.op.getName() << ":\n", names);
    }
    if (failed(emitStoragePlan(function.op, *plan)))
      return failure();
  }
  return success();
}
