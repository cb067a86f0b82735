#include "Effects.h"

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid::gpu_detail {

bool isReference(Value value) {
  Type type = value.getType();
  if (auto held = dyn_cast<TaskValueTypeInterface>(type))
    type = held.getPayloadType();
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && !isa<BaseMemRefType>(type))
    type = shaped.getElementType();
  return !type.isIntOrIndexOrFloat() &&
         !isa<ComplexType, gpu::AsyncTokenType>(type);
}

std::optional<Effects> getDirectEffects(Operation *op) {
  Effects effects;
  // These declare effects, or none, only so that they stay in place.
  if (isa<cf::AssertOp, gpu::BarrierOp>(op))
    return effects;
  if (auto declared = dyn_cast<MemoryEffectOpInterface>(op))
    declared.getEffects(effects);
  else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
    return std::nullopt;
  return effects;
}

static KernelEffects::Use classifyUse(OpOperand &use) {
  if (isa<memref::DimOp>(use.getOwner()))
    return KernelEffects::Read;
  std::optional<KernelEffects::Use> found;
  for (auto &effect : getDirectEffects(use.getOwner()).value_or(Effects()))
    if (effect.getValue() == use.get() && found != KernelEffects::Write)
      found = isWrite(effect) ? KernelEffects::Write : KernelEffects::Read;
  return found.value_or(KernelEffects::Unknown);
}

/// Whether `op` may reach memory that its operands do not refer to.
static bool reachesOtherMemory(Operation *op) {
  std::optional<Effects> effects = getDirectEffects(op);
  if (!effects)
    return true;
  if (effects->empty())
    return llvm::any_of(op->getResults(), isReference) &&
           op->getNumRegions() == 0 &&
           llvm::none_of(op->getOperands(), isReference);
  return llvm::any_of(*effects,
                      [](auto &effect) { return !effect.getValue(); }) ||
         llvm::any_of(op->getResults(), [&](Value result) {
           return isReference(result) &&
                  !hasEffect<MemoryEffects::Allocate>(op, result);
         });
}

KernelEffects readKernel(gpu::GPUFuncOp kernel) {
  KernelEffects result;
  for (Value argument : kernel.getArguments()) {
    KernelEffects::Use &worst = result.arguments.emplace_back();
    if (isReference(argument))
      for (OpOperand &use : argument.getUses())
        worst = std::max(worst, classifyUse(use));
  }
  kernel.getBody().walk([&](Operation *op) {
    result.touchesOtherMemory |= reachesOtherMemory(op);
  });
  return result;
}

} // namespace mlir::braid::gpu_detail
