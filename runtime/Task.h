#ifndef BRAID_RUNTIME_TASK_H
#define BRAID_RUNTIME_TASK_H

#include "braid/runtime/Future.h"

namespace mlir::braid::runtime {

/// Runs `task` until it suspends or ends, then a task that its end has made
/// runnable, and so on.
void runChain(Task *task);

/// Has the scheduler call `resume(state)`, after `handle` is ready if that is
/// not null, and whether or not it has failed.
void callAfter(void *handle, void (*resume)(void *), void *state);

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_TASK_H
