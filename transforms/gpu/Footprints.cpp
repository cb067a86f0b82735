#include "Footprints.h"

#include "AliasClasses.h"
#include "Tokens.h"
#include "Views.h"
#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::braid::gpu_detail {

/// Notes each access of one function to an alias class, and then turns the
/// classes into bits.
class FootprintAnalysis::Scanner {
public:
  explicit Scanner(FootprintAnalysis &analysis) : analysis(analysis) {}

  Footprints run(FunctionOpInterface function);

private:
  static constexpr unsigned kExternal = AliasClasses::kExternal;
  static constexpr unsigned kUnknown = AliasClasses::kUnknown;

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
    Operation *stackScope;
    /// The device op that is or holds it.
    Operation *device = nullptr;
  };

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
  AliasClasses aliases;
  Views views;
  SmallVector<Access> accesses;
  Footprints footprints;
};

void FootprintAnalysis::Scanner::access(Operation *op, Context context,
                                        unsigned node, bool writes) {
  if (!context.device)
    return accesses.push_back({op, node, writes, /*onDevice=*/false});
  if (analysis.groupOperands && !accesses.empty() &&
      accesses.back().op == context.device)
    aliases.join(accesses.back().node, node);
  accesses.push_back({context.device, node, writes, /*onDevice=*/true});
}

void FootprintAnalysis::Scanner::scanRegions(Operation *op, Context context) {
  if (op->hasTrait<OpTrait::AutomaticAllocationScope>() ||
      isa<TaskOpInterface>(op))
    context.stackScope = op;
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      scan(&nested, context);
}

void FootprintAnalysis::Scanner::scan(Operation *op, Context context) {
  prefetchAfter(op);
  // A nested function is scanned separately.
  if (isa<SymbolOpInterface>(op))
    return;
  Role role = getRole(op);
  if (role == Role::Device && !context.device) {
    context.device = op;
    footprints[op].touched.set(kAnyBit);
  }
  if (!scanControlFlow(op, role) && !scanKernelLaunch(op, context)) {
    std::optional<Effects> effects = getDirectEffects(op);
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
      aliases.join(region.getArguments(), kUnknown);
  }
  if (op->getNumRegions() != 0)
    scanRegions(op, context);
}

/// Handles the ops that only pass values on.
bool FootprintAnalysis::Scanner::scanControlFlow(Operation *op, Role role) {
  if (role == Role::Device)
    return false;
  if (role != Role::Host) {
    forEachFlow(
        op, [&](OpOperand &from, Value to) { aliases.flow(from.get(), to); });
    return true;
  }
  if (isa<gpu::WaitOp>(op))
    return op->getNumOperands() + op->getNumResults() != 0;
  if (canPassTokens(op)) {
    auto branch = cast<BranchOpInterface>(op);
    for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
      for (auto [from, to] : llvm::zip_equal(
               branch.getSuccessorOperands(index).getForwardedOperands(),
               successor->getArguments()))
        aliases.flow(from, to);
    return true;
  }
  for (Block *successor : op->getSuccessors())
    aliases.join(successor->getArguments(), kUnknown);
  Operation *parent = op->getParentOp();
  return op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0 &&
         (isa<FunctionOpInterface>(parent) || getRole(parent) != Role::Host);
}

/// Handles the launch of a kernel whose effects are known.
bool FootprintAnalysis::Scanner::scanKernelLaunch(Operation *op,
                                                  Context context) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (!launch || !context.device)
    return false;
  std::optional<KernelEffects> effects = analysis.kernels.read(launch);
  if (!effects)
    return false;
  for (auto [operand, use] :
       llvm::zip(launch.getKernelOperands(), effects->arguments)) {
    if (!isReference(operand) || use == KernelEffects::None)
      continue;
    access(op, context, aliases.getNode(operand), use != KernelEffects::Read);
    if (use == KernelEffects::Unknown)
      aliases.escape(operand);
  }
  if (effects->touchesOtherMemory)
    access(op, context, kUnknown, /*writes=*/true);
  return true;
}

void FootprintAnalysis::Scanner::scanOpaque(Operation *op, Context context) {
  aliases.escape(op->getOperands());
  aliases.join(op->getResults(), kUnknown);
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
      aliases.escape(op->getOperands());
  } else if (isa<memref::GetGlobalOp>(op)) {
    aliases.join(op->getResults(), kExternal);
  } else if (llvm::none_of(op->getOperands(), isReference)) {
    aliases.join(op->getResults(), kUnknown);
  } else if (!analysis.separateViews || !views.add(op, aliases)) {
    if (!isNarrowingView(op))
      views.widen(op->getOperands(), aliases);
    aliases.join(op->getResults(), aliases.getNode(*result));
    aliases.join(op->getOperands(), aliases.getNode(*result));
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
      access(op, context, aliases.getNode(value), isWrite(effect));
    else if (isa<SideEffects::AutomaticAllocationScopeResource>(
                 effect.getResource()))
      freeStack(value, context);
  }
  for (Value operand : op->getOperands())
    if (!named.contains(operand))
      aliases.escape(operand);
  for (Value result : op->getResults()) {
    if (named.contains(result))
      continue;
    aliases.join(result, kUnknown);
    // It may be a view of an operand, now or after bufferization.
    if (isReference(result) || isa<TensorType>(result.getType()))
      aliases.escape(op->getOperands());
  }
}

/// Only tasks and loops let work outlast their regions.
void FootprintAnalysis::Scanner::freeStack(Value buffer, Context context) {
  if (getRole(context.stackScope) == Role::Host)
    return;
  for (Region &region : context.stackScope->getRegions())
    if (!region.empty())
      access(region.front().getTerminator(), context, aliases.getNode(buffer),
             /*writes=*/true);
}

/// Returns the bits of each class. Only those that device ops name get a
/// separate one, since host ops are in order already.
SmallVector<Footprint::Bits, 0> FootprintAnalysis::Scanner::assignBits() {
  SmallVector<unsigned> onDevice;
  for (const Access &access : accesses)
    if (access.onDevice)
      onDevice.push_back(access.node);
  SmallVector<SmallVector<unsigned>> segments =
      views.separate(aliases, onDevice);
  SmallVector<Footprint::Bits, 0> bits(aliases.finish());
  constexpr unsigned first = kElsewhereBit + 1;
  unsigned assigned = 0;
  auto takeBit = [&] {
    return first + assigned++ % (Footprint::Bits().size() - first);
  };
  for (unsigned node : onDevice)
    if (Footprint::Bits &ofClass = bits[aliases.getClass(node)]; ofClass.none())
      ofClass.set(takeBit());
  for (ArrayRef<unsigned> nodes : segments) {
    size_t bit = takeBit();
    for (unsigned node : nodes)
      bits[aliases.getClass(node)].set(bit);
  }
  Footprint::Bits reachable;
  for (unsigned node : aliases.getEscapedNodes()) {
    Footprint::Bits &ofClass = bits[aliases.getClass(node)];
    if (ofClass.none())
      ofClass.set(kElsewhereBit);
    reachable |= ofClass;
  }
  bits[aliases.getClass(kUnknown)] = reachable;
  return bits;
}

Footprints FootprintAnalysis::Scanner::run(FunctionOpInterface function) {
  for (BlockArgument argument : function.getArguments()) {
    if (function.getArgAttr(argument.getArgNumber(), "llvm.noalias"))
      aliases.escape(argument);
    else
      aliases.join(argument, kExternal);
  }
  scanRegions(function, {function});
  SmallVector<Footprint::Bits, 0> bits = assignBits();
  for (const Access &access : accesses) {
    Footprint &footprint = footprints[access.op];
    footprint.touched |= bits[aliases.getClass(access.node)];
    footprint.touched.set(kAnyBit);
    if (access.writes)
      footprint.written |= bits[aliases.getClass(access.node)];
  }
  return std::move(footprints);
}

Footprints FootprintAnalysis::run(FunctionOpInterface function) {
  return Scanner(*this).run(function);
}

} // namespace mlir::braid::gpu_detail
