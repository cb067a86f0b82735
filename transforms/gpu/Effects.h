// What one op, or one kernel, does to memory.

#ifndef BRAID_TRANSFORMS_GPU_EFFECTS_H
#define BRAID_TRANSFORMS_GPU_EFFECTS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::braid::gpu_detail {

using Effects = SmallVector<MemoryEffects::EffectInstance>;

/// Whether memory may be reached through `value`.
bool isReference(Value value);

/// Whether `op` makes a view that lies within its first operand.
bool isNarrowingView(Operation *op);

/// The effects of `op` apart from its regions', if it declares them.
std::optional<Effects> getDirectEffects(Operation *op);

/// Allocating and freeing count as writes.
inline bool isWrite(const MemoryEffects::EffectInstance &effect) {
  return !isa<MemoryEffects::Read>(effect.getEffect());
}

/// On a launch: "none", "read" or "write" for each argument of a kernel that
/// touches no other memory.
inline constexpr llvm::StringLiteral kEffectsName = "braid.effects";

/// What a kernel does with its arguments.
struct KernelEffects {
  enum Use : uint8_t { None, Read, Write, Unknown };
  SmallVector<Use> arguments;
  bool touchesOtherMemory = false;

  bool isComplete() const {
    return !touchesOtherMemory && !llvm::is_contained(arguments, Unknown);
  }
};

/// Reads each kernel once.
class KernelReader {
public:
  /// From the kernel's body, or else from a well-formed attribute of `launch`.
  std::optional<KernelEffects> read(gpu::LaunchFuncOp launch);

private:
  SymbolTableCollection symbols;
  DenseMap<Operation *, KernelEffects> kernels;
};

/// Sets the attribute of each launch under `root` whose kernel's body shows all
/// that it touches. Reports a malformed attribute.
LogicalResult recordEffects(Operation *root);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_EFFECTS_H
