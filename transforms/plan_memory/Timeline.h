#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_TIMELINE_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_TIMELINE_H

#include "braid/transforms/support/Completion.h"

#include <limits>

namespace mlir::braid::plan_memory {

/// The times from `begin` up to, but not including, `end`. Empty at first.
struct Span {
  int64_t begin = std::numeric_limits<int64_t>::max(), end = 0;

  bool isEmpty() const { return begin >= end; }
  bool contains(Span other) const {
    return other.isEmpty() || (begin <= other.begin && other.end <= end);
  }
  /// Grows to cover `other`, and returns whether that changed it.
  bool include(Span other) {
    if (contains(other))
      return false;
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
    return true;
  }
};

/// Numbers the ops of a function so that only a loop goes back in time. The
/// regions of a branch follow one another.
class Timeline {
public:
  explicit Timeline(Operation *function);

  /// All ops, outer and earlier ones first. Nested functions are left out.
  ArrayRef<Operation *> getOps() const { return ops; }
  /// Covers the ops in `op` too.
  Span get(Operation *op) const { return spans.at(op); }
  /// The cycle of branches that `block` is in, or an empty span.
  Span getCycle(Block *block) const { return cycles.lookup(block); }

  /// When `user` may touch `value`, over all the times that it runs for one
  /// definition. Nothing if asynchronous work has no known end.
  std::optional<Span> getUse(Operation *user, Value value);

  /// From the start of asynchronous `op` to its end in the same block.
  std::optional<Span> getRun(Operation *op);

  /// The nearest op from `op` outwards that may run `op` twice at once, or that
  /// hides from it the values of the function. Null if there is none.
  Operation *findConcurrentAncestor(Operation *op);

private:
  void number(Operation *op);
  void number(Region &region);

  Operation *function;
  SmallVector<Operation *, 0> ops;
  DenseMap<Operation *, Span> spans;
  DenseMap<Block *, Span> cycles;
  Completion completion;
  int64_t now = 0;
};

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_TIMELINE_H
