#ifndef BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H
#define BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H

#include "Obstacle.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid::plan_memory {

struct Extent {
  uint64_t bytes = 0, alignment = 1;
};

/// Sets `extent` to the most that `op` can allocate, or says why it cannot.
Obstacle findExtent(memref::AllocOp op, Extent &extent);

} // namespace mlir::braid::plan_memory

#endif // BRAID_TRANSFORMS_PLAN_MEMORY_SIZES_H
