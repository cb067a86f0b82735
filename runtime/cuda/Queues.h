// A stream of the program is only a set of earlier work to follow. Each piece
// of work picks one of a few CUDA streams, the queues, when it is issued. So a
// stream costs no call of the driver, and an event is recorded only for work
// that another queue may have to wait for.

#ifndef BRAID_RUNTIME_CUDA_QUEUES_H
#define BRAID_RUNTIME_CUDA_QUEUES_H

#include "braid/runtime/cuda/Driver.h"

#include <array>
#include <memory>
#include <vector>

namespace mlir::braid::cuda {

class Queues;

constexpr size_t maxQueues = 32;

/// How many pieces of each queue's work come before some point.
using Clock = std::array<uint64_t, maxQueues>;

/// A launch, a copy or any other piece of work.
struct Work {
  Work() = default;
  Work(const Work &) = delete;
  Work &operator=(const Work &) = delete;
  ~Work();

  /// Null while the work is in a batch that has not been issued.
  Queues *owner = nullptr;
  /// Its place in that batch.
  size_t index = 0;
  /// What stands for it once the batch has been issued.
  std::shared_ptr<Work> issued;

  /// -1 on a stream of the caller's.
  int queue = -1;
  /// Includes the work itself.
  Clock clock = {};
  /// Null only while it is the last of its queue.
  Handle event = nullptr;
};

/// Some work that all has to be done, with at most one piece of each queue.
class Frontier {
public:
  void add(std::shared_ptr<Work> work);
  void add(const Frontier &other);
  /// Replaces the work of batches by what was issued for it.
  void update();

  auto begin() const { return works.begin(); }
  auto end() const { return works.end(); }

private:
  std::vector<std::shared_ptr<Work>> works;
};

/// The queues of one context, which must be current in each call.
class Queues {
public:
  explicit Queues(Handle context) : context(context) {}

  /// Calls `issue` with a CUDA stream that follows `after`. The caller gives
  /// `after` up, so that work which nothing else refers to needs no event.
  template <typename Issue>
  std::shared_ptr<Work> run(Frontier after, Issue issue) {
    std::shared_ptr<Work> work = start(std::move(after));
    issue(queues[work->queue].stream);
    return work;
  }

  /// Stands for all that is on a stream of the caller's so far.
  std::shared_ptr<Work> mark(Handle stream);

  /// Works in any context.
  Handle getEvent(Work &work);
  bool isDone(const Work &work) const;
  void noteDone(const Work &work);

  /// Starts afresh with the first queue, as a capture must.
  void forget();
  /// Destroys the streams, and the events that no work holds.
  void destroy();

private:
  friend struct Work;

  struct Queue {
    Handle stream = nullptr;
    Clock clock = {};
    std::weak_ptr<Work> last;
    uint64_t lastUse = 0;
  };

  size_t choose(const Frontier &after, const Clock &known);
  std::shared_ptr<Work> start(Frontier after);
  Handle record(Handle stream);

  Handle context;
  std::vector<Queue> queues;
  std::vector<Handle> spareEvents;
  /// What the host has waited for.
  Clock done = {};
  uint64_t numIssued = 0;
};

} // namespace mlir::braid::cuda

#endif // BRAID_RUNTIME_CUDA_QUEUES_H
