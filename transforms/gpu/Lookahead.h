#ifndef BRAID_TRANSFORMS_GPU_LOOKAHEAD_H
#define BRAID_TRANSFORMS_GPU_LOOKAHEAD_H

#include "Footprints.h"

namespace mlir::braid::gpu_detail {

/// For each device op, the footprint of the next few ops that do not depend on
/// it, even indirectly. In a loop, the next iteration counts too. This is only
/// a guess at where a fork pays; the order of work never rests on it.
Footprints findConcurrent(FunctionOpInterface function,
                          const Footprints &footprints);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_LOOKAHEAD_H
