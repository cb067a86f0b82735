#ifndef BRAID_TRANSFORMS_LOWER_TASKS_LOWERTASKS_H
#define BRAID_TRANSFORMS_LOWER_TASKS_LOWERTASKS_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

/// Turns the `async` dialect and `cf.assert` into calls of Braid's runtime.
/// Also lowers `scf` to `cf`, which can only happen midway: a task's region
/// holds one block, and failures leave loops.
std::unique_ptr<Pass> createLowerTasksPass();

/// Once the output of that pass is in the LLVM dialect, makes coroutines of the
/// task bodies that await, so that a waiting task holds no stack.
std::unique_ptr<Pass> createTaskCoroutinesPass();

/// Tells the second pass which functions are task bodies.
constexpr StringLiteral taskBodyAttrName = "braid.task_body";

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_LOWER_TASKS_LOWERTASKS_H
