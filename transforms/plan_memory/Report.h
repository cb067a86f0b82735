#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_REPORT_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_REPORT_H

#include "Plan.h"

namespace mlir::braid::plan_memory {

/// Gives the size of each arena, and the reason for each allocation that stays.
/// `wanted` is the kind of arena that the options ask for.
void emitRemarks(const Plan &plan, Arena wanted);

/// An SVG of offset against time, with a panel for each storage.
std::string drawPlan(const Plan &plan);

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_REPORT_H
