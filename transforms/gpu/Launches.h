#ifndef BRAID_TRANSFORMS_GPU_LAUNCHES_H
#define BRAID_TRANSFORMS_GPU_LAUNCHES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::braid::gpu_detail {

/// Readies launches for upstream's lowering.
class LaunchLowering {
public:
  explicit LaunchLowering(bool barePointers) : barePointers(barePointers) {}

  /// Checks that `op` can be lowered, if it is a launch, and passes its memrefs
  /// as the kernel takes them.
  LogicalResult prepare(Operation *op);

  /// The translation of a launch allocates its arguments on the stack, and
  /// never frees them.
  static void freeStackAfter(gpu::LaunchFuncOp launch);

private:
  std::optional<size_t> countParameters(gpu::LaunchFuncOp launch);

  bool barePointers;
  SymbolTableCollection symbols;
  DenseMap<std::pair<Operation *, Attribute>, std::optional<size_t>> counts;
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_LAUNCHES_H
