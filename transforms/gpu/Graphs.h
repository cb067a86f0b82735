#ifndef BRAID_TRANSFORMS_GPU_GRAPHS_H
#define BRAID_TRANSFORMS_GPU_GRAPHS_H

#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::gpu_detail {

/// Marks a function whose tokens are threaded, or else its outermost loops, if
/// it only launches, copies and fills. A remark explains each loop that has gpu
/// work and is left on streams.
void markGraphs(FunctionOpInterface function);

/// Tells the runtime where each marked op begins and ends, and each iteration.
void lowerGraphMarks(FunctionOpInterface function, RuntimeCalls &runtime);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_GRAPHS_H
