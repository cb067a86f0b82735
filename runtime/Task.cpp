#include "braid/runtime/Task.h"

#include "braid/runtime/Counters.h"
#include "braid/runtime/Recovery.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/Scheduler.h"

#include <memory>
#include <new>
#include <utility>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

/// The header of a task's block of memory. The frame follows it.
struct runtime::Task final : Future, Waiter {
  Task(void (*body)(void *), int32_t numDependencies, int32_t numInputs,
       int32_t numNested, int32_t numReferences)
      : Future(numReferences, nestedAfter(this, numInputs), numNested),
        Waiter(&onWake), step(body), state(frameOf(this)),
        numDependencies(numDependencies), numInputs(numInputs) {
    *frameOf(this) = static_cast<Future *>(this);
    std::uninitialized_value_construct_n(nestedAfter(this, numInputs),
                                         numNested);
  }

  static Task *of(void *handle) {
    return static_cast<Task *>(&Future::of(handle));
  }

  /// The payload after the frame's first word is aligned like a `malloc`.
  static constexpr size_t headerBytes() {
    constexpr size_t alignment = alignof(std::max_align_t);
    return (sizeof(Task) + sizeof(void *) + alignment - 1) / alignment *
               alignment -
           sizeof(void *);
  }
  static void **frameOf(void *memory) {
    return reinterpret_cast<void **>(static_cast<char *>(memory) +
                                     headerBytes());
  }
  static Nested *nestedAfter(void *memory, int32_t numInputs) {
    return reinterpret_cast<Nested *>(frameOf(memory) + 1 + numInputs);
  }
  void **inputs() { return frameOf(this) + 1; }

  /// Returns the task if it can run. Otherwise it waits for one dependency,
  /// and may already belong to another thread. A failed dependency does not
  /// cut this short: whoever sees the task end may free what the others use.
  Task *passDependencies() {
    for (; nextDependency < numDependencies; ++nextDependency) {
      Future &dependency = Future::of(inputs()[nextDependency]);
      if (dependency.addWaiter(this))
        return nullptr;
      addError(dependency.getError());
    }
    return this;
  }

  static Task *onWake(Waiter *self, const char *) {
    auto *task = static_cast<Task *>(self);
    task->callDepth = 0;
    return task->passDependencies();
  }

  Task *finish() {
    braidReleaseAll(inputs(), numInputs);
    if (memory)
      deallocate(memory);
    Task *successor = makeReady();
    release();
    return successor;
  }

  /// What to call next: the body, or the rest of it after a suspension.
  void (*step)(void *);
  void *state;
  /// Set by a step that has suspended.
  Future *awaited = nullptr;
  void *memory = nullptr;
  int32_t numDependencies;
  int32_t numInputs;
  int32_t nextDependency = 0;
  /// How many `braidTaskCall`s lie beneath the running step on its stack.
  int32_t callDepth = 0;
};

static constexpr int32_t maxCallDepth = 64;

void runtime::runChain(Task *task) {
  while (task) {
    try {
      task->addError(getStoppingError());
      if (!task->getError())
        task->step(task->state);
    } catch (...) {
      // Compiled code has no cleanups, so the whole run has to stop. Left to
      // oneTBB, the exception would cancel whatever could end an await.
      stopOnException("a task");
      task->addError(getStoppingError());
    }
    // Only now that the step has returned may another thread resume it.
    Future *awaited = std::exchange(task->awaited, nullptr);
    if (!awaited)
      task = task->finish();
    else if (awaited->addWaiter(task))
      return;
  }
}

void runtime::callAfter(void *handle, void (*resume)(void *), void *state) {
  Task *task =
      Task::of(braidTaskCreate(resume, sizeof(void *), /*numDependencies=*/0,
                               /*numInputs=*/0, /*numNested=*/0,
                               /*numReferences=*/0));
  task->state = state;
  if (!handle || !Future::of(handle).addWaiter(task))
    spawn(task);
}

void *braidTaskCreate(void (*body)(void *), int64_t frameBytes,
                      int32_t numDependencies, int32_t numInputs,
                      int32_t numNested, int32_t numReferences) {
  // A task holds a reference to itself until it ends.
  return Task::frameOf(new (allocate(Task::headerBytes() + frameBytes)) Task(
      body, numDependencies, numInputs, numNested, numReferences + 1));
}

void braidTaskStart(void *task) {
  if (counters)
    counters->tasksStarted.fetch_add(1, std::memory_order_relaxed);
  spawn(Task::of(task)->passDependencies());
}

void braidTaskCall(void *task, void *caller) {
  int32_t depth = caller ? Task::of(caller)->callDepth + 1 : 0;
  if (depth > maxCallDepth)
    return spawn(Task::of(task));
  Task::of(task)->callDepth = depth;
  runChain(Task::of(task));
}

void braidTaskFail(void *task, const char *error) {
  Future::of(task).addError(error);
}

void *braidTaskAllocate(void *task, int64_t bytes, int64_t alignment) {
  size_t space = bytes;
  if (alignment > int64_t{alignof(std::max_align_t)})
    space += alignment;
  void *memory = Task::of(task)->memory = allocate(space);
  return std::align(alignment, bytes, memory, space);
}

bool braidTaskSuspend(void *task, void *handle, void (*resume)(void *),
                      void *state) {
  Future &future = Future::of(handle);
  if (future.isReady())
    return false;
  Task *self = Task::of(task);
  self->awaited = &future;
  self->step = resume;
  self->state = state;
  return true;
}
