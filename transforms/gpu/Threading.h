// Threads tokens through a function and defers its tasks' waits, by a plan.

#ifndef BRAID_TRANSFORMS_GPU_THREADING_H
#define BRAID_TRANSFORMS_GPU_THREADING_H

#include "Plan.h"
#include "braid/transforms/gpu/Passes.h"

namespace mlir::braid::gpu_detail {

/// Whether stock `--gpu-to-llvm` makes `token` an event, which only `gpu.wait`
/// can take.
bool isEvent(Value token);

/// Returns the place of a loop or branch that now carries a token, if any does.
std::optional<Location> threadTokens(FunctionOpInterface function,
                                     const Plan &plan,
                                     const GpuAsyncPassOptions &options);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_THREADING_H
