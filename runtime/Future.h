#ifndef BRAID_RUNTIME_FUTURE_H
#define BRAID_RUNTIME_FUTURE_H

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace mlir::braid::runtime {

struct Task;

/// Never returns null.
void *allocate(size_t bytes);
void deallocate(void *memory);

/// An entry in the list of those who wait for a future.
struct Waiter {
  /// May return a task that can now run. Running it here instead would make the
  /// stack as deep as the longest chain of tasks.
  using WakeFn = Task *(*)(Waiter * self, const char *error);

  explicit Waiter(WakeFn wake) : wake(wake) {}

  WakeFn wake;
  Waiter *next = nullptr;
};

/// The state behind a handle. It lies at the start of a block from `allocate`,
/// which it frees with the last reference, and without running a destructor.
class Future {
public:
  /// A value whose payload is another handle.
  struct Nested {
    Future *owner;
    void *payload;
  };

  explicit Future(int32_t numReferences, Nested *nested = nullptr,
                  int32_t numNested = 0)
      : nested(nested), references(numReferences), numNested(numNested) {}

  static Future &of(void *handle) { return **static_cast<Future **>(handle); }

  void retain(int32_t count = 1) {
    references.fetch_add(count, std::memory_order_relaxed);
  }
  void release(int32_t count = 1) {
    // The sole owner need not pay for a locked instruction.
    if (references.load(std::memory_order_acquire) == count ||
        references.fetch_sub(count, std::memory_order_acq_rel) == count)
      destroy();
  }

  bool isReady() const {
    return waiters.load(std::memory_order_acquire) == readyMark();
  }

  /// Returns false, and adds nothing, if the future is ready. Otherwise another
  /// thread may wake the waiter before this returns.
  bool addWaiter(Waiter *waiter) {
    Waiter *head = waiters.load(std::memory_order_acquire);
    do {
      if (head == readyMark())
        return false;
      waiter->next = head;
    } while (!waiters.compare_exchange_weak(head, waiter,
                                            std::memory_order_acq_rel));
    return true;
  }

  /// Wakes every waiter. Of the tasks that can now run, returns one for the
  /// caller to run or spawn, and spawns the others.
  [[nodiscard]] Task *makeReady();

  /// Undoes `makeReady`.
  void makePending() { waiters.store(nullptr, std::memory_order_release); }

  const char *getError() const { return error.load(std::memory_order_relaxed); }

  /// Keeps the first error. Null is ignored.
  void addError(const char *message) {
    const char *none = nullptr;
    if (message)
      error.compare_exchange_strong(none, message, std::memory_order_relaxed);
  }

private:
  static Waiter *readyMark() {
    return reinterpret_cast<Waiter *>(alignof(Waiter));
  }
  void destroy();

  std::atomic<Waiter *> waiters{nullptr};
  std::atomic<const char *> error{nullptr};
  Nested *nested;
  std::atomic<int32_t> references;
  int32_t numNested;
};

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_FUTURE_H
