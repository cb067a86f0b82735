// What one op, or one kernel, does to memory.

#ifndef BRAID_TRANSFORMS_GPU_EFFECTS_H
#define BRAID_TRANSFORMS_GPU_EFFECTS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::braid::gpu_detail {

using Effects = SmallVector<MemoryEffects::EffectInstance>;

/// Whether memory may be reached through `value`.
bool isReference(Value value);

/// The effects of `op` apart from its regions', if it declares them.
std::optional<Effects> getDirectEffects(Operation *op);

/// Allocating and freeing count as writes.
inline bool isWrite(const MemoryEffects::EffectInstance &effect) {
  return !isa<MemoryEffects::Read>(effect.getEffect());
}

/// What a kernel does with its arguments.
struct KernelEffects {
  enum Use : uint8_t { Read, Write, Unknown };
  SmallVector<Use> arguments;
  bool touchesOtherMemory = false;
};

KernelEffects readKernel(gpu::GPUFuncOp kernel);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_EFFECTS_H
