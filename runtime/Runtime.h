// The C interface between compiled programs and Braid's runtime.
//
// A handle names a token, a value or a group. Its first word identifies a
// reference-counted state, which a task's token and values share, and a value's
// payload follows that word. An error is a message that outlives the run; null
// means success.

#ifndef BRAID_RUNTIME_RUNTIME_H
#define BRAID_RUNTIME_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Calls `entry(argument)` with `numThreads` threads for its tasks, the caller
/// included; zero means one for each core. Returns when no task can run. If a
/// task has failed and nothing took notice, exits with its message instead.
void braidRun(int32_t numThreads, void (*entry)(void *), void *argument);

/// The number of threads that run tasks.
int64_t braidNumThreads(void);

/// Calls `body(context, begin, end)` on parts of the range from 0 to `count`,
/// on the threads that run tasks, and returns when all are done. `cycles` is
/// about how long the whole range takes; a short one stays on this thread.
void braidParallelFor(void (*body)(void *context, int64_t begin, int64_t end),
                      void *context, int64_t count, double cycles);

/// Unless `error` is null, prints it on standard error and exits with status 1.
void braidExitOnError(const char *error);

/// Reports a buffer of `elements` that cannot be allocated, and exits with
/// status
/// 1. `leastSize` is negative if one of its sizes is. `file` may be empty.
void braidFailAllocation(double elements, int64_t leastSize, const char *file,
                         int32_t line);

/// Records that a task has raised `error`, so that it cannot go unreported.
void braidRaise(const char *error);

/// Creates a task and returns its token, which is also the address of its
/// frame. The caller gets `numReferences` references, and fills in the frame:
///
///   - one word, already set, to be copied to the start of each result;
///   - `numInputs` handles, which the task releases when it ends. It starts
///     after the first `numDependencies`, and takes their error if they fail;
///   - `numNested` results whose payload is a handle, released with the task;
///   - anything else, up to `frameBytes` in all.
///
/// A task without a body is never started, and ends by `braidComplete`.
void *braidTaskCreate(void (*body)(void *task), int64_t frameBytes,
                      int32_t numDependencies, int32_t numInputs,
                      int32_t numNested, int32_t numReferences);

/// Hands a task to the scheduler.
void braidTaskStart(void *task);

/// Runs a task that has no dependencies on this thread, until it suspends.
/// If `caller` is the running task, calls nest to any depth in bounded stack.
void braidTaskCall(void *task, void *caller);

/// Makes the running `task` end with `error` once its body returns.
void braidTaskFail(void *task, const char *error);

/// Gives the running `task` memory that lasts until it ends. At most one call.
void *braidTaskAllocate(void *task, int64_t bytes, int64_t alignment);

/// Returns false if `handle` is ready. Otherwise the body of `task` must
/// return, and `resume(state)` takes its place when `handle` is ready.
bool braidTaskSuspend(void *task, void *handle, void (*resume)(void *),
                      void *state);

/// Makes a task without a body ready, or failed.
void braidComplete(void *handle, const char *error);

/// Returns the error of `handle` once it is ready. Meanwhile the thread runs
/// other tasks, on another stack.
const char *braidAwait(void *handle);

/// Tells whether `handle` has failed, which counts as handling its error.
bool braidIsError(void *handle);

/// Creates a group, which is ready when it has at least `size` members and they
/// are all ready. The caller gets one reference.
void *braidGroupCreate(int64_t size);

/// Adds a token or value to a group and returns its rank there.
int64_t braidGroupAdd(void *group, void *member);

/// Reference counting. Null handles are ignored.
void braidRetain(void *handle);
void braidRelease(void *handle);
void braidReleaseAll(void *const *handles, int64_t count);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // BRAID_RUNTIME_RUNTIME_H
