#ifndef BRAID_TRANSFORMS_GPU_PASSES_H
#define BRAID_TRANSFORMS_GPU_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::braid {

/// The lowering that the output of `--braid-gpu-async` is meant for.
enum class GpuLowering { Unspecified, Braid, Stock };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "braid/transforms/gpu/Passes.h.inc"

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_GPU_PASSES_H
