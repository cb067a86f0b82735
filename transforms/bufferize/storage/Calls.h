// How handles pass into and out of internal functions.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CALLS_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CALLS_H

#include "Carries.h"

namespace mlir::braid::bufferize {

/// Walks the body, and returns what its callers have to do.
Convention planInternalBody(CarryPlanner &planner, Function &function);

void planCall(CarryPlanner &planner, CallOpInterface call,
              const Convention &convention);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_CALLS_H
