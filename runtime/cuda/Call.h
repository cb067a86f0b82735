#ifndef BRAID_RUNTIME_CUDA_CALL_H
#define BRAID_RUNTIME_CUDA_CALL_H

#include "Graphs.h"

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

namespace mlir::braid::cuda {

struct Device {
  explicit Device(Handle context)
      : context(context), queues(context), graphs(context, queues) {}

  Handle context;
  Queues queues;
  Graphs graphs;
};

struct Module {
  struct Loaded {
    Handle handle = nullptr;
    std::map<std::string, Kernel, std::less<>> kernels;
  };

  std::string image;
  int level;
  /// By the device's ordinal.
  std::map<int, Loaded> loaded;
};

struct Allocation {
  enum Kind { StreamOrdered, Managed, Registered } kind;
  size_t bytes;
};

/// What all threads share.
struct Shared {
  std::mutex mutex;
  std::map<int, Device> devices;
  /// The streams that the runtime has created, each by its own address.
  std::unordered_map<void *, std::unique_ptr<Frontier>> streams;
  std::map<const char *, Allocation> allocations;
  /// Set at exit. A destructor that runs later has nothing to free or wait for.
  bool isClosed = false;
};

/// What each thread has. It has no destructor, so it lasts through `exit`.
struct ThreadState {
  int ordinal = 0;
  /// How many calls of `braidGraphBegin` have not been ended.
  int depth = 0;
  /// Owned, while that depth is not zero.
  Batch *batch = nullptr;
};

/// Holds the runtime's lock during one call from the program.
class Call {
public:
  Call();

  /// Starts the thread's device if need be, and makes its context current.
  Device &enter();

  /// Returns null for a stream of the caller's.
  Frontier *find(void *stream);

  /// Whether the memory is the device's, managed or registered.
  bool isKnown(const void *memory, size_t bytes) const;

  /// Issues the thread's batch.
  void flush();

  /// Calls `issue` with a CUDA stream, to add one piece of work to `stream`.
  template <typename Issue>
  void run(void *stream, Issue issue) {
    flush();
    Queues &queues = enter().queues;
    Frontier *own = find(stream);
    if (!own)
      return issue(stream);
    std::shared_ptr<Work> work = queues.run(std::exchange(*own, {}), issue);
    own->add(std::move(work));
  }

  /// Adds `command` to the batch if that is open and can take it.
  void run(void *stream, const Command &command, void **arguments = nullptr,
           void **extra = nullptr);

  /// Blocks the host, without the lock.
  void wait(Frontier frontier);
  void wait(void *stream);

  Shared &shared;
  ThreadState &thread;

private:
  std::unique_lock<std::mutex> lock;
  std::optional<ContextScope> scope;
};

} // namespace mlir::braid::cuda

#endif // BRAID_RUNTIME_CUDA_CALL_H
