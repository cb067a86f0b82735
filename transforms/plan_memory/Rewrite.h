#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_REWRITE_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_REWRITE_H

#include "Plan.h"

namespace mlir::braid::plan_memory {

/// Replaces the planned allocations by views, and removes their frees.
void applyPlan(Plan &plan);

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_REWRITE_H
