#ifndef BRAID_RUNTIME_COUNTERS_H
#define BRAID_RUNTIME_COUNTERS_H

#include <atomic>
#include <cstdint>

namespace mlir::braid::runtime {

struct Counters {
  /// Calls of `braidTaskStart`.
  std::atomic<int64_t> tasksStarted{0};
  /// Blocks of memory that the runtime has allocated and not yet freed.
  std::atomic<int64_t> liveBlocks{0};
};

/// Null unless a tool or a test sets it, before it runs any task.
inline Counters *counters = nullptr;

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_COUNTERS_H
