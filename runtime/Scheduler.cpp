#include "braid/runtime/Scheduler.h"

#include "braid/runtime/Errors.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/Task.h"

#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/task.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"

#include <algorithm>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

/// A task may recurse as deeply as the main thread usually may.
static constexpr size_t stackBytes = size_t{8} << 20;

static tbb::task_group &allTasks() {
  struct Tasks {
    // Isolated, so that a host that uses oneTBB too cannot cancel them.
    tbb::task_group_context context{tbb::task_group_context::isolated};
    tbb::task_group group{context};
  };
  // Never destroyed: a program may call `exit` while tasks are running.
  static auto *tasks = new Tasks;
  return tasks->group;
}

void runtime::spawn(Task *task) {
  if (task)
    allTasks().run([task] { runChain(task); });
}

// The waiting stack is set aside whole. If the thread ran other tasks on top
// of it, one of them could wait for something that only the caller provides.
void runtime::blockOn(Future &future) {
  struct Blocked : Waiter {
    Blocked() : Waiter(&onWake) {}
    static Task *onWake(Waiter *self, const char *) {
      tbb::task::resume(static_cast<Blocked *>(self)->point);
      return nullptr;
    }
    tbb::task::suspend_point point = nullptr;
  } blocked;

  tbb::task::suspend([&](tbb::task::suspend_point point) {
    blocked.point = point;
    if (!future.addWaiter(&blocked))
      tbb::task::resume(point);
  });
}

void runtime::drain() {
  allTasks().wait();
  exitOnUnhandledError();
}

void braidRun(int32_t numThreads, void (*entry)(void *), void *argument) {
  using Control = tbb::global_control;
  int32_t numCores = tbb::info::default_concurrency();
  if (numThreads <= 0)
    numThreads = numCores;
  // The arena sets the limit. This only lets it exceed the number of cores.
  Control threads(Control::max_allowed_parallelism,
                  std::max(numThreads, numCores));
  Control stacks(Control::thread_stack_size, stackBytes);
  tbb::task_arena(numThreads).execute([&] {
    entry(argument);
    drain();
  });
}

int64_t braidNumThreads() { return tbb::this_task_arena::max_concurrency(); }
