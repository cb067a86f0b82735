#include "Effects.h"

#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/support/Walk.h"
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

bool isNarrowingView(Operation *op) {
  return isa<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
             memref::MemorySpaceCastOp, memref::SubViewOp, memref::TransposeOp,
             memref::ViewOp>(op);
}

static KernelEffects::Use classifyUses(Value value);

static KernelEffects::Use classifyUse(OpOperand &use) {
  if (isa<memref::DimOp>(use.getOwner()))
    return KernelEffects::None;
  if (isNarrowingView(use.getOwner()))
    return classifyUses(use.getOwner()->getResult(0));
  std::optional<KernelEffects::Use> found;
  for (auto &effect : getDirectEffects(use.getOwner()).value_or(Effects()))
    if (effect.getValue() == use.get() && found != KernelEffects::Write)
      found = isWrite(effect) ? KernelEffects::Write : KernelEffects::Read;
  return found.value_or(KernelEffects::Unknown);
}

static KernelEffects::Use classifyUses(Value value) {
  KernelEffects::Use worst = KernelEffects::None;
  for (OpOperand &use : value.getUses())
    worst = std::max(worst, classifyUse(use));
  return worst;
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

static KernelEffects readKernel(gpu::GPUFuncOp kernel) {
  KernelEffects result;
  for (Value argument :
       kernel.getArguments().take_front(kernel.getNumArguments()))
    result.arguments.push_back(isReference(argument) ? classifyUses(argument)
                                                     : KernelEffects::None);
  kernel.getBody().walk([&](Operation *op) {
    result.touchesOtherMemory |= reachesOtherMemory(op);
  });
  return result;
}

static constexpr std::array<StringRef, 3> kUseNames = {"none", "read", "write"};

static std::optional<KernelEffects> readAttribute(gpu::LaunchFuncOp launch) {
  auto names = launch->getAttrOfType<ArrayAttr>(kEffectsName);
  if (!names || names.size() != launch.getNumKernelOperands())
    return std::nullopt;
  KernelEffects effects;
  for (Attribute name : names) {
    auto text = dyn_cast<StringAttr>(name);
    const auto *found = llvm::find(kUseNames, text ? text.getValue() : "");
    if (found == kUseNames.end())
      return std::nullopt;
    effects.arguments.push_back(
        static_cast<KernelEffects::Use>(found - kUseNames.begin()));
  }
  return effects;
}

std::optional<KernelEffects> KernelReader::read(gpu::LaunchFuncOp launch) {
  auto kernel = symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
      launch, launch.getKernel());
  if (!kernel)
    return readAttribute(launch);
  auto [entry, isNew] = kernels.try_emplace(kernel);
  if (isNew)
    entry->second = readKernel(kernel);
  // Where the body leaves a doubt, the user's word counts.
  if (!entry->second.isComplete())
    return readAttribute(launch).value_or(entry->second);
  return entry->second;
}

LogicalResult recordEffects(Operation *root) {
  KernelReader reader;
  WalkResult walk =
      walkAhead(root, [&](gpu::LaunchFuncOp launch) -> WalkResult {
        if (launch->hasAttr(kEffectsName) && !readAttribute(launch))
          return emitError(launch.getLoc())
                 << kEffectsName
                 << " must list \"none\", \"read\" or \"write\" for each of "
                    "the "
                 << launch.getNumKernelOperands() << " arguments";
        std::optional<KernelEffects> effects = reader.read(launch);
        if (effects && effects->isComplete() && !effects->arguments.empty())
          launch->setDiscardableAttr(
              kEffectsName, Builder(launch).getStrArrayAttr(llvm::map_to_vector(
                                effects->arguments, [](KernelEffects::Use use) {
                                  return kUseNames[use];
                                })));
        return WalkResult::advance();
      });
  return failure(walk.wasInterrupted());
}

} // namespace mlir::braid::gpu_detail
