// Threads tokens through a function and defers its tasks' waits, by a plan.

#ifndef BRAID_TRANSFORMS_GPU_THREADING_H
#define BRAID_TRANSFORMS_GPU_THREADING_H

#include "Plan.h"
#include "braid/transforms/gpu/Passes.h"

namespace mlir::braid::gpu_detail {

/// Whether stock `--gpu-to-llvm` makes `token` an event, which only `gpu.wait`
/// can take.
bool isEvent(Value token);

/// A place where stock `--gpu-to-llvm` would go wrong.
struct StockFault {
  Location loc;
  StringRef what;
};

/// Returns the first such place that it has made.
std::optional<StockFault> threadTokens(FunctionOpInterface function,
                                       const Plan &plan,
                                       const GpuAsyncPassOptions &options);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_THREADING_H
