#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_LAYOUT_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_LAYOUT_H

#include "Plan.h"

namespace mlir::braid::plan_memory {

/// Gives each piece of `function` a parent and an offset, and makes the
/// storages.
LogicalResult layOut(FunctionPlan &function, const PlanOptions &options);

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_LAYOUT_H
