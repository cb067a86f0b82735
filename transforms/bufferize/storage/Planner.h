#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLANNER_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLANNER_H

#include "Families.h"
#include "Plan.h"

namespace mlir::braid::bufferize {

/// Changes no IR. Adds the convention of an internal function, so callees must
/// come first.
FailureOr<StoragePlan> planStorage(Function &function, Functions &functions,
                                   const Families &families,
                                   Conventions &conventions);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLANNER_H
