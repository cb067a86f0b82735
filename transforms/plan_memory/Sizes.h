#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H

#include "Obstacle.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid::plan_memory {

struct Extent {
  uint64_t bytes = 0, alignment = 1;
};

/// Remembers each bound, so earlier allocations should be asked for first.
class Sizes {
public:
  /// Sets `extent` to the most that `op` can allocate, or says why it cannot.
  Obstacle findExtent(memref::AllocOp op, Extent &extent);

private:
  using Bound = std::optional<int64_t>;
  /// The most that `value` can be.
  Bound getBound(Value value);
  Bound deriveBound(Value value);
  Bound getLargest(ValueRange values);

  DenseMap<Value, Bound> bounds;
  unsigned depth = 0;
};

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H
