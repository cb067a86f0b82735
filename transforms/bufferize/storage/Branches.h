// How handles pass through regions that run at most once.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_BRANCHES_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_BRANCHES_H

#include "Carries.h"
#include "braid/dialect/TaskInterfaces.h"

namespace mlir::braid::bufferize {

void planBranch(CarryPlanner &planner, ControlFlow flow);

/// What a task has in use until it has ended.
struct Loan {
  SmallVector<Group *> groups;
  Handles spares;
};

/// `task` is sure to have ended after `end`, where the caller gives up the
/// loan.
Loan planTask(CarryPlanner &planner, TaskOpInterface task, Operation *end);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_BRANCHES_H
