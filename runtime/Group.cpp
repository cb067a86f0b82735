#include "braid/runtime/Future.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/Scheduler.h"

#include <mutex>
#include <new>

using namespace mlir::braid::runtime;

namespace {

/// A group takes members beyond its size, and is then pending again. Valid
/// programs need that: `async.create_group` is pure, so CSE merges groups.
struct Group final : Future {
  /// A group holds a reference to itself for as long as it is pending.
  explicit Group(int64_t size)
      : Future(size > 0 ? 2 : 1), size(size), pending(size) {}

  int64_t admit() {
    int64_t rank = added.fetch_add(1, std::memory_order_relaxed);
    if (rank >= size) {
      std::lock_guard lock(transition);
      if (pending.fetch_add(1, std::memory_order_relaxed) == 0)
        retain();
      if (isReady())
        makePending();
    }
    return rank;
  }

  Task *onMemberReady(const char *error) {
    addError(error);
    if (pending.fetch_sub(1, std::memory_order_acq_rel) != 1)
      return nullptr;
    std::unique_lock lock(transition);
    bool isDone = pending.load(std::memory_order_acquire) == 0 && !isReady();
    Task *task = isDone ? makeReady() : nullptr;
    lock.unlock();
    release();
    return task;
  }

  Future *handle = this;
  const int64_t size;
  std::atomic<int64_t> added{0};
  /// Held to change between pending and ready.
  std::mutex transition;
  /// The threads that add members are not those that finish them.
  char cacheLineGap[64];
  std::atomic<int64_t> pending;
};

struct Membership final : Waiter {
  explicit Membership(Group &group) : Waiter(&onWake), group(group) {}

  static Task *onWake(Waiter *self, const char *error) {
    Group &group = static_cast<Membership *>(self)->group;
    deallocate(self);
    return group.onMemberReady(error);
  }

  Group &group;
};

} // namespace

void *braidGroupCreate(int64_t size) {
  auto *group = new (allocate(sizeof(Group))) Group(size > 0 ? size : 0);
  if (group->size == 0)
    spawn(group->makeReady());
  return &group->handle;
}

int64_t braidGroupAdd(void *group, void *member) {
  auto &self = static_cast<Group &>(Future::of(group));
  Future &future = Future::of(member);
  int64_t rank = self.admit();
  auto *membership = new (allocate(sizeof(Membership))) Membership(self);
  if (!future.addWaiter(membership))
    spawn(Membership::onWake(membership, future.getError()));
  return rank;
}
