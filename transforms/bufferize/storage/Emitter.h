#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_EMITTER_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_EMITTER_H

#include "Plan.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::bufferize {

/// Carries out the plan, which leaves no `give`.
LogicalResult emitStoragePlan(FunctionOpInterface function,
                              const StoragePlan &plan);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_EMITTER_H
