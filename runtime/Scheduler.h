#ifndef BRAID_RUNTIME_SCHEDULER_H
#define BRAID_RUNTIME_SCHEDULER_H

namespace mlir::braid::runtime {

class Future;
struct Task;

/// Queues a runnable task for any thread. Null is ignored.
void spawn(Task *task);

/// Returns once `future` is ready; in a task, perhaps on another thread.
void blockOn(Future &future);

/// Runs tasks until none is runnable, then reports any unhandled error.
void drain();

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_SCHEDULER_H
