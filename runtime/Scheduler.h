#ifndef BRAID_RUNTIME_SCHEDULER_H
#define BRAID_RUNTIME_SCHEDULER_H

namespace mlir::braid::runtime {

struct Task;
struct ParkedStack;

/// Queues a runnable task for any thread. Null is ignored.
void spawn(Task *task);

/// Sets the calling stack aside, and has the thread run tasks on another. On
/// top of this one, a task could wait for something that only the caller
/// provides. `onParked` must see to it that `unpark` is called. Then this
/// returns; in a task, perhaps on another thread.
void park(void (*onParked)(void *context, ParkedStack *stack), void *context);
void unpark(ParkedStack *stack);

/// Runs tasks until none is runnable, then reports any unhandled error.
void drain();

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_SCHEDULER_H
