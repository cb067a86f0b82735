// Threads tokens through a function and defers its tasks' waits, by a plan.

#ifndef BRAID_TRANSFORMS_GPU_THREADING_H
#define BRAID_TRANSFORMS_GPU_THREADING_H

#include "Plan.h"
#include "Synchronizer.h"

namespace mlir::braid::gpu_detail {

/// Returns the first stock fault in its output.
std::optional<StockFault> threadTokens(FunctionOpInterface function,
                                       const Plan &plan,
                                       const GpuAsyncPassOptions &options);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_THREADING_H
