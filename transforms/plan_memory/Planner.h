#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_PLANNER_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_PLANNER_H

#include "Plan.h"

namespace mlir::braid::plan_memory {

/// Changes no IR. Fails with an error if an arena exceeds the capacity.
LogicalResult makePlan(Operation *module, const PlanOptions &options,
                       Plan &plan);

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_PLANNER_H
