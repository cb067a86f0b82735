// Carries pending work along the branches between the blocks of a region.

#ifndef BRAID_TRANSFORMS_GPU_BLOCKTHREADING_H
#define BRAID_TRANSFORMS_GPU_BLOCKTHREADING_H

#include "Plan.h"
#include "Synchronizer.h"

namespace mlir::braid::gpu_detail {

/// Threads the ops of one block. It takes the work that is pending on entry,
/// and leaves what is pending before the terminator.
using ThreadOpsFn = function_ref<void(Block &, Chains &pending, bool isInLoop)>;

/// Threads a region of several blocks that no pending work enters or leaves.
void threadBlocks(Region &region, const Plan &plan, Synchronizer &sync,
                  ThreadOpsFn threadOps);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_BLOCKTHREADING_H
