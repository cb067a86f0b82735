#include "braid/runtime/Future.h"

#include "braid/runtime/Counters.h"
#include "braid/runtime/Errors.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/Sanitizers.h"
#include "braid/runtime/Scheduler.h"

#include "oneapi/tbb/scalable_allocator.h"

#include <cstdlib>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

// One thread often frees what another has allocated, for which `malloc` takes
// a lock. Sanitizers see no other allocator, though.
#if BRAID_HAS_FEATURE(address_sanitizer) || BRAID_HAS_FEATURE(thread_sanitizer)
static constexpr bool useMalloc = true;
#else
static constexpr bool useMalloc = false;
#endif

void *runtime::allocate(size_t bytes) {
  void *memory = useMalloc ? std::malloc(bytes) : scalable_malloc(bytes);
  if (!memory)
    exitWithMessage("error: out of memory for tasks");
  if (counters)
    counters->liveBlocks.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

void runtime::deallocate(void *memory) {
  if (counters)
    counters->liveBlocks.fetch_sub(1, std::memory_order_relaxed);
  useMalloc ? std::free(memory) : scalable_free(memory);
}

void Future::destroy() {
  // This recursion is as deep as value types nest, whatever the data.
  for (int32_t i = 0; i < numNested; ++i)
    braidRelease(nested[i].payload);
  deallocate(this);
}

Task *Future::makeReady() {
  Waiter *waiter = waiters.exchange(readyMark(), std::memory_order_acq_rel);
  if (waiter == readyMark())
    exitWithMessage("error: a token or value was made ready twice");
  Task *kept = nullptr;
  while (waiter) {
    // Waking may free the waiter, or put it on another list.
    Waiter *next = waiter->next;
    if (Task *task = waiter->wake(waiter, getError())) {
      spawn(kept);
      kept = task;
    }
    waiter = next;
  }
  return kept;
}

void braidComplete(void *handle, const char *error) {
  Future &future = Future::of(handle);
  future.addError(error);
  spawn(future.makeReady());
  future.release();
}

namespace {

struct BlockedCaller final : Waiter {
  explicit BlockedCaller(Future &future) : Waiter(&onWake), future(future) {}

  static void onParked(void *context, ParkedStack *stack) {
    auto *self = static_cast<BlockedCaller *>(context);
    self->stack = stack;
    if (!self->future.addWaiter(self))
      unpark(stack);
  }

  static Task *onWake(Waiter *self, const char *) {
    unpark(static_cast<BlockedCaller *>(self)->stack);
    return nullptr;
  }

  Future &future;
  ParkedStack *stack = nullptr;
};

} // namespace

const char *braidAwait(void *handle) {
  Future &future = Future::of(handle);
  if (!future.isReady()) {
    BlockedCaller caller(future);
    park(&BlockedCaller::onParked, &caller);
  }
  return future.getError();
}

bool braidIsError(void *handle) {
  const char *error = Future::of(handle).getError();
  if (error)
    markHandled(error);
  return error;
}

void braidRetain(void *handle) {
  if (handle)
    Future::of(handle).retain();
}

void braidRelease(void *handle) {
  if (handle)
    Future::of(handle).release();
}

void braidReleaseAll(void *const *handles, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    braidRelease(handles[i]);
}
