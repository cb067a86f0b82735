#include "braid/runtime/Scheduler.h"

#include "braid/runtime/Runtime.h"
#include "braid/runtime/Sanitizers.h"
#include "braid/runtime/Task.h"

// Otherwise the sanitizer sees the half of oneTBB that is in its headers.
// That uses the C++ library, whose templates must not be defined before this.
#if BRAID_HAS_FEATURE(thread_sanitizer)
#pragma clang attribute push(BRAID_UNINSTRUMENTED, apply_to = function)
#endif

#include "braid/runtime/Errors.h"
#include "braid/runtime/TaskGroup.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/info.h"
#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/task.h"
#include "oneapi/tbb/task_arena.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <sys/mman.h>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

/// A task may recurse as deeply as the main thread usually may.
static constexpr size_t stackBytes = size_t{8} << 20;

/// Each takes two or three of the 65,530 mappings that Linux allows by default.
static constexpr int64_t maxParkedStacks = 20'000;

static TaskGroup &allTasks() {
  struct Tasks {
    // Isolated, so that a host that uses oneTBB too cannot cancel them.
    tbb::task_group_context context{tbb::task_group_context::isolated};
    TaskGroup group{context};
  };
  // Never destroyed: a program may call `exit` while tasks are running.
  static auto *tasks = new Tasks;
  return tasks->group;
}

void runtime::spawn(Task *task) {
  if (!task)
    return;
  tsan::release(task);
  tsan::beginIgnoring();
  allTasks().run([task] {
    // Stacks pass between threads, and tasks on one stack never overlap.
    void *stack = __builtin_frame_address(0);
    tsan::beginTask();
    tsan::acquire(stack);
    tsan::acquire(task);
    runChain(task);
    tsan::release(&allTasks());
    tsan::release(stack);
    tsan::endTask();
  });
  tsan::endIgnoring();
}

struct runtime::ParkedStack {
  tbb::task::suspend_point point = nullptr;
};

/// oneTBB crashes if it cannot map a stack, so this tries first, with room for
/// other threads that are doing the same.
static void checkRoomForStack(int64_t numParked) {
  constexpr int64_t interval = 16;
  if (numParked % interval != 0 || numParked < 4 * interval)
    return;
  constexpr size_t bytes = 2 * interval * stackBytes;
  void *memory = mmap(nullptr, bytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED || numParked > maxParkedStacks)
    exitWithMessage(("error: out of stacks, with " + std::to_string(numParked) +
                     " tasks in a blocking await")
                        .c_str());
  munmap(memory, bytes);
}

void runtime::park(void (*onParked)(void *, ParkedStack *), void *context) {
  static std::atomic<int64_t> numParked{0};
  checkRoomForStack(numParked.fetch_add(1, std::memory_order_relaxed));
  ParkedStack stack;
  void *fiber = tsan::getFiber();
  tbb::task::suspend([&](tbb::task::suspend_point point) {
    stack.point = point;
    onParked(context, &stack);
    tsan::leave();
  });
  tsan::enter(fiber);
  tsan::acquire(&stack);
  numParked.fetch_sub(1, std::memory_order_relaxed);
}

void runtime::unpark(ParkedStack *stack) {
  tsan::release(stack);
  tbb::task::resume(stack->point);
}

void runtime::drain() {
  allTasks().wait();
  tsan::acquire(&allTasks());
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

/// Not inlined, so that ThreadSanitizer can tell the body from oneTBB's code.
__attribute__((noinline)) static void
runPart(void (*body)(void *, int64_t, int64_t), void *context, int64_t begin,
        int64_t end, void *loop) {
  tsan::beginTask();
  tsan::acquire(context);
  body(context, begin, end);
  tsan::release(loop);
  tsan::endTask();
}

static void runParts(void (*body)(void *, int64_t, int64_t), void *context,
                     int64_t count, int64_t numParts) {
  auto getBound = [&](int64_t part) {
    return count / numParts * part + std::min(part, count % numParts);
  };
  tsan::release(context);
  void *fiber = tsan::getFiber();
  tsan::leave();
  // While it waits, this thread must not start a task that may block.
  tbb::this_task_arena::isolate([&] {
    // A thread gets the same part each time, which its cache may still hold.
    tbb::parallel_for(
        int64_t{0}, numParts,
        [&](int64_t part) {
          runPart(body, context, getBound(part), getBound(part + 1), &numParts);
        },
        tbb::static_partitioner());
  });
  tsan::enter(fiber);
  tsan::acquire(&numParts);
}

void braidParallelFor(void (*body)(void *, int64_t, int64_t), void *context,
                      int64_t count, double cycles) {
  // A shorter part takes longer to hand over than to run. Soon after a loop the
  // other threads go to sleep, and it takes far longer to wake them.
  using Clock = std::chrono::steady_clock;
  static std::atomic<Clock::time_point> lastEnd{};
  bool areAwake = Clock::now() - lastEnd.load(std::memory_order_relaxed) <
                  std::chrono::microseconds(15);
  double minCycles = areAwake ? 15'000 : 100'000;
  int64_t numParts = std::min(count, braidNumThreads());
  if (!(cycles >= minCycles * static_cast<double>(numParts)))
    numParts = cycles > 0 ? static_cast<int64_t>(cycles / minCycles) : 1;
  if (numParts >= 2)
    runParts(body, context, count, numParts);
  else if (count > 0)
    body(context, 0, count);
  lastEnd.store(Clock::now(), std::memory_order_relaxed);
}

#if BRAID_HAS_FEATURE(thread_sanitizer)
#pragma clang attribute pop
#endif
