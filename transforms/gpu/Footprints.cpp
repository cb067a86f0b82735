#include "Footprints.h"

#include "Tokens.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::braid::gpu_detail {
namespace {

using Effects = SmallVector<MemoryEffects::EffectInstance>;

/// Whether memory may be reached through `value`.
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

/// The effects of `op` apart from its regions', if it declares them.
std::optional<Effects> getOwnEffects(Operation *op) {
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

bool isWrite(const MemoryEffects::EffectInstance &effect) {
  return !isa<MemoryEffects::Read>(effect.getEffect());
}

KernelEffects::Use classifyUse(OpOperand &use) {
  if (isa<memref::DimOp>(use.getOwner()))
    return KernelEffects::Read;
  std::optional<KernelEffects::Use> found;
  for (auto &effect : getOwnEffects(use.getOwner()).value_or(Effects()))
    if (effect.getValue() == use.get() && found != KernelEffects::Write)
      found = isWrite(effect) ? KernelEffects::Write : KernelEffects::Read;
  return found.value_or(KernelEffects::Unknown);
}

/// Whether `op` may reach memory that its operands do not refer to.
bool reachesOtherMemory(Operation *op) {
  std::optional<Effects> effects = getOwnEffects(op);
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

} // namespace

/// Sorts one function's references into classes that may alias, without regard
/// to order, and notes each access to a class.
class FootprintAnalysis::Scanner {
public:
  explicit Scanner(FootprintAnalysis &analysis) : analysis(analysis) {}

  Footprints run(FunctionOpInterface function);

private:
  /// The arguments and globals, which may alias each other.
  static constexpr unsigned kExternal = 0;
  /// References of unknown origin, which may alias all that has escaped.
  static constexpr unsigned kUnknown = 1;

  /// Touched by every access and written by none, so that only
  /// `Footprint::everything` conflicts with it.
  static constexpr unsigned kAnyBit = 0;
  /// All escaped memory that no device op names.
  static constexpr unsigned kElsewhereBit = 1;

  struct Access {
    Operation *op;
    unsigned node;
    bool writes;
    bool onDevice;
  };

  /// Where the op that is being scanned stands.
  struct Context {
    /// The op whose end frees the stack.
    Operation *stackOwner;
    /// The device op that is or holds it.
    Operation *device = nullptr;
  };

  unsigned getNode(Value value);
  void alias(ValueRange values, unsigned node);
  void aliasFromEnd(ValueRange left, ValueRange right);
  void escape(ValueRange values);
  void access(Operation *op, Context context, unsigned node, bool writes);

  void scanRegions(Operation *op, Context context);
  void scan(Operation *op, Context context);
  bool scanControlFlow(Operation *op, Role role);
  bool scanKernelLaunch(Operation *op, Context context);
  void scanOpaque(Operation *op, Context context);
  void scanPure(Operation *op);
  void scanEffects(Operation *op, const Effects &effects, Context context);
  void freeStack(Value buffer, Context context);
  SmallVector<Footprint::Bits, 0> assignBits();

  FootprintAnalysis &analysis;
  llvm::IntEqClasses classes{2};
  DenseMap<Value, unsigned> nodes;
  SmallVector<unsigned> escaped = {kExternal, kUnknown};
  SmallVector<Access> accesses;
  Footprints footprints;
};

unsigned FootprintAnalysis::Scanner::getNode(Value value) {
  auto [entry, isNew] = nodes.try_emplace(value, nodes.size() + 2);
  if (isNew)
    classes.grow(entry->second + 1);
  return entry->second;
}

void FootprintAnalysis::Scanner::alias(ValueRange values, unsigned node) {
  for (Value value : llvm::make_filter_range(values, isReference))
    classes.join(node, getNode(value));
}

void FootprintAnalysis::Scanner::aliasFromEnd(ValueRange left,
                                              ValueRange right) {
  size_t count = std::min(left.size(), right.size());
  for (auto [from, to] :
       llvm::zip(left.take_back(count), right.take_back(count)))
    if (isReference(from))
      alias(to, getNode(from));
}

void FootprintAnalysis::Scanner::escape(ValueRange values) {
  for (Value value : llvm::make_filter_range(values, isReference))
    escaped.push_back(getNode(value));
}

void FootprintAnalysis::Scanner::access(Operation *op, Context context,
                                        unsigned node, bool writes) {
  if (!context.device)
    return accesses.push_back({op, node, writes, /*onDevice=*/false});
  if (analysis.groupOperands && !accesses.empty() &&
      accesses.back().op == context.device)
    classes.join(accesses.back().node, node);
  accesses.push_back({context.device, node, writes, /*onDevice=*/true});
}

void FootprintAnalysis::Scanner::scanRegions(Operation *op, Context context) {
  if (op->hasTrait<OpTrait::AutomaticAllocationScope>() ||
      isa<TaskOpInterface>(op))
    context.stackOwner = op;
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      scan(&nested, context);
}

void FootprintAnalysis::Scanner::scan(Operation *op, Context context) {
  prefetchAfter(op);
  // A nested function has a run of its own.
  if (isa<SymbolOpInterface>(op))
    return;
  Role role = getRole(op);
  if (role == Role::Device && !context.device) {
    context.device = op;
    footprints[op].touched.set(kAnyBit);
  }
  if (!scanControlFlow(op, role) && !scanKernelLaunch(op, context)) {
    std::optional<Effects> effects = getOwnEffects(op);
    // An atomic op may tell another thread that the work so far is done.
    if (!context.device &&
        isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op))
      effects.reset();
    if (!effects)
      scanOpaque(op, context);
    else if (effects->empty() && op->getNumRegions() == 0)
      scanPure(op);
    else
      scanEffects(op, *effects, context);
    for (Region &region : op->getRegions())
      alias(region.getArguments(), kUnknown);
  }
  if (op->getNumRegions() != 0)
    scanRegions(op, context);
}

/// Handles the ops that only pass values on.
bool FootprintAnalysis::Scanner::scanControlFlow(Operation *op, Role role) {
  auto getYielded = [](Region &region) {
    return region.front().getTerminator()->getOperands();
  };
  switch (role) {
  case Role::Await:
    aliasFromEnd(op->getOperands(), op->getResults());
    return true;
  case Role::Task: {
    auto task = cast<TaskOpInterface>(op);
    aliasFromEnd(task.getTaskOperands().getAsOperandRange(),
                 task.getTaskBody().getArguments());
    aliasFromEnd(task.getTaskBody().getTerminator()->getOperands(),
                 task.getTaskResults());
    return true;
  }
  case Role::Loop: {
    ValueRange passed = op->getOperands();
    for (Region &region : op->getRegions()) {
      aliasFromEnd(passed, region.getArguments());
      passed = getYielded(region);
    }
    aliasFromEnd(passed, op->getRegion(0).getArguments());
    aliasFromEnd(getYielded(op->getRegion(0)), op->getResults());
    return true;
  }
  case Role::Branch:
    for (Region &region : op->getRegions())
      if (!region.empty())
        aliasFromEnd(getYielded(region), op->getResults());
    return true;
  case Role::Device:
    return false;
  case Role::Host:
    break;
  }
  if (isa<gpu::WaitOp>(op))
    return op->getNumOperands() + op->getNumResults() != 0;
  if (canPassTokens(op)) {
    auto branch = cast<BranchOpInterface>(op);
    for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
      aliasFromEnd(branch.getSuccessorOperands(index).getForwardedOperands(),
                   successor->getArguments());
    return true;
  }
  for (Block *successor : op->getSuccessors())
    alias(successor->getArguments(), kUnknown);
  Operation *parent = op->getParentOp();
  return op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0 &&
         (isa<FunctionOpInterface>(parent) || getRole(parent) != Role::Host);
}

/// Handles the launch of a kernel whose body can be read.
bool FootprintAnalysis::Scanner::scanKernelLaunch(Operation *op,
                                                  Context context) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (!launch || !context.device)
    return false;
  auto kernel = analysis.symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
      op, launch.getKernel());
  if (!kernel)
    return false;
  auto [entry, isNew] = analysis.kernels.try_emplace(kernel);
  if (isNew)
    entry->second = readKernel(kernel);
  for (auto [operand, use] :
       llvm::zip(launch.getKernelOperands(), entry->second.arguments)) {
    if (!isReference(operand))
      continue;
    access(op, context, getNode(operand), use != KernelEffects::Read);
    if (use == KernelEffects::Unknown)
      escape(operand);
  }
  if (entry->second.touchesOtherMemory)
    access(op, context, kUnknown, /*writes=*/true);
  return true;
}

void FootprintAnalysis::Scanner::scanOpaque(Operation *op, Context context) {
  escape(op->getOperands());
  alias(op->getResults(), kUnknown);
  // On the host, it may also read a clock or signal another thread.
  if (context.device)
    access(op, context, kUnknown, /*writes=*/true);
  else
    footprints[op] = Footprint::everything();
}

void FootprintAnalysis::Scanner::scanPure(Operation *op) {
  auto result = llvm::find_if(op->getResults(), isReference);
  if (result == op->result_end()) {
    if (!isa<memref::DimOp, memref::RankOp>(op))
      escape(op->getOperands());
  } else if (isa<memref::GetGlobalOp>(op)) {
    alias(op->getResults(), kExternal);
  } else if (llvm::none_of(op->getOperands(), isReference)) {
    alias(op->getResults(), kUnknown);
  } else {
    alias(op->getResults(), getNode(*result));
    alias(op->getOperands(), getNode(*result));
  }
}

void FootprintAnalysis::Scanner::scanEffects(Operation *op,
                                             const Effects &effects,
                                             Context context) {
  // Later work must not continue a stream of the old device.
  if (isa<gpu::SetDefaultDeviceOp>(op))
    return scanOpaque(op, context);
  llvm::SmallDenseSet<Value> named;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value value = effect.getValue();
    bool allocates = isa<MemoryEffects::Allocate>(effect.getEffect());
    if (!value) {
      if (!allocates)
        access(op, context, kUnknown, isWrite(effect));
      continue;
    }
    if (allocates || value.getDefiningOp() != op)
      named.insert(value);
    if (!allocates || context.device)
      access(op, context, getNode(value), isWrite(effect));
    else if (isa<SideEffects::AutomaticAllocationScopeResource>(
                 effect.getResource()))
      freeStack(value, context);
  }
  for (Value operand : op->getOperands())
    if (!named.contains(operand))
      escape(operand);
  for (Value result : op->getResults()) {
    if (named.contains(result))
      continue;
    alias(result, kUnknown);
    // It may be a view of an operand, now or after bufferization.
    if (isReference(result) || isa<TensorType>(result.getType()))
      escape(op->getOperands());
  }
}

/// Only tasks and loops let work outlast their regions.
void FootprintAnalysis::Scanner::freeStack(Value buffer, Context context) {
  if (getRole(context.stackOwner) == Role::Host)
    return;
  for (Region &region : context.stackOwner->getRegions())
    if (!region.empty())
      access(region.front().getTerminator(), context, getNode(buffer),
             /*writes=*/true);
}

/// Returns the bits of each class. Only those that device ops name have one of
/// their own, since host ops are in order already.
SmallVector<Footprint::Bits, 0> FootprintAnalysis::Scanner::assignBits() {
  classes.compress();
  SmallVector<Footprint::Bits, 0> bits(classes.getNumClasses());
  constexpr unsigned first = kElsewhereBit + 1;
  unsigned assigned = 0;
  for (const Access &access : accesses) {
    Footprint::Bits &own = bits[classes[access.node]];
    if (access.onDevice && own.none())
      own.set(first + assigned++ % (own.size() - first));
  }
  Footprint::Bits reachable;
  for (unsigned node : escaped) {
    Footprint::Bits &own = bits[classes[node]];
    if (own.none())
      own.set(kElsewhereBit);
    reachable |= own;
  }
  bits[classes[kUnknown]] = reachable;
  return bits;
}

Footprints FootprintAnalysis::Scanner::run(FunctionOpInterface function) {
  for (BlockArgument argument : function.getArguments()) {
    if (function.getArgAttr(argument.getArgNumber(), "llvm.noalias"))
      escape(argument);
    else
      alias(argument, kExternal);
  }
  scanRegions(function, {function});
  SmallVector<Footprint::Bits, 0> bits = assignBits();
  for (const Access &access : accesses) {
    Footprint &footprint = footprints[access.op];
    footprint.touched |= bits[classes[access.node]];
    footprint.touched.set(kAnyBit);
    if (access.writes)
      footprint.written |= bits[classes[access.node]];
  }
  return std::move(footprints);
}

Footprints FootprintAnalysis::run(FunctionOpInterface function) {
  return Scanner(*this).run(function);
}

} // namespace mlir::braid::gpu_detail
