// `memref.alloca_scope` would be the obvious tool, but it cannot hold control
// flow once `scf` is lowered, and the canonicalizer dissolves it at the end of
// an `scf.for`, whose lowering releases nothing. So fixed-size allocations move
// to the start of the frame, and the stack is restored after the others.

#include "braid/transforms/inline/StackMemory.h"

#include "braid/compat/Lifetimes.h"
#include "braid/dialect/TaskInterfaces.h"
#include "braid/transforms/support/Loops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace mlir::braid::inlining {

/// The most that inlining adds to one function's frame. Slots that used to take
/// turns on the stack are now there together, and stay during its other calls.
static constexpr uint64_t kMaxFrameBytes = 64 << 10;
/// The same for a recursive function, which pays at every level.
static constexpr uint64_t kMaxRecursiveFrameBytes = 128;
/// A slot up to this size does not count if it can be kept in registers.
static constexpr uint64_t kMaxRegisterBytes = 32;

bool isTask(Operation *op) {
  return isa<TaskOpInterface>(op) ||
         llvm::is_contained({"async.execute", "async.func"},
                            op->getName().getStringRef());
}

/// Returns whether `op` runs its regions one at a time, on its parent's stack,
/// and ends the life of their allocations each time.
static bool isSequentialScope(Operation *op) {
  return isa<scf::ForOp, affine::AffineForOp, memref::AllocaScopeOp>(op);
}

/// Returns whether `op` really releases its regions' allocations. Loops claim
/// to, but their lowerings do not.
static bool hasFrame(Operation *op) {
  return isa<CallableOpInterface>(op) || isTask(op) ||
         (op->hasTrait<OpTrait::AutomaticAllocationScope>() &&
          !isa<LoopLikeOpInterface>(op) && !isSequentialScope(op));
}

/// Returns whether one slot outside `op` can serve every run of its regions.
static bool isSequential(Operation *op) {
  return isSequentialScope(op) ||
         (isa<RegionBranchOpInterface>(op) && !isTask(op) &&
          !op->hasTrait<OpTrait::AutomaticAllocationScope>() &&
          !op->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
          !op->hasTrait<OpTrait::HasParallelRegion>());
}

static bool allocatesOnStack(Operation *op) {
  if (!op->getNumResults() || op->getNumRegions())
    return false;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface)
    return false;
  SmallVector<MemoryEffects::EffectInstance, 2> effects;
  interface.getEffects(effects);
  return llvm::any_of(effects, [](const MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Allocate>(effect.getEffect()) &&
           isa<SideEffects::AutomaticAllocationScopeResource>(
               effect.getResource());
  });
}

static bool hasLayout(Type type) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return hasLayout(array.getElementType());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return !record.isOpaque() && llvm::all_of(record.getBody(), hasLayout);
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && hasLayout(vector.getElementType());
  return type.isIntOrIndexOrFloat() ||
         isa<ComplexType, LLVM::LLVMPointerType>(type);
}

/// Returns the value that `size`, of the callee's, has at `call`, if constant.
static std::optional<uint64_t> getConstantSize(Value size, CallOpInterface call,
                                               Region &body) {
  while (auto cast = size.getDefiningOp<CastOpInterface>()) {
    if (cast->getNumOperands() != 1)
      return std::nullopt;
    size = cast->getOperand(0);
  }
  if (auto argument = dyn_cast<BlockArgument>(size);
      argument && argument.getOwner() == &body.front())
    size = call.getArgOperands()[argument.getArgNumber()];
  APInt constant;
  if (!matchPattern(size, m_ConstantInt(&constant)))
    return std::nullopt;
  return constant.getLimitedValue();
}

/// Estimates the size of an allocation of `body`, if `call` shows it.
static std::optional<uint64_t>
estimateBytes(Operation *allocation, CallOpInterface call, Region &body) {
  uint64_t count = 1;
  Type element = allocation->getResult(0).getType();
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(allocation)) {
    element = alloca.getElemType();
  } else if (auto shaped = dyn_cast<ShapedType>(element);
             shaped && shaped.hasRank()) {
    element = shaped.getElementType();
    for (int64_t extent : shaped.getShape())
      if (!ShapedType::isDynamic(extent))
        count = llvm::SaturatingMultiply<uint64_t>(count, extent);
  }
  for (Value operand : allocation->getOperands()) {
    std::optional<uint64_t> extent = getConstantSize(operand, call, body);
    if (!extent)
      return std::nullopt;
    count = llvm::SaturatingMultiply(count, *extent);
  }
  uint64_t elementBytes = sizeof(uint64_t);
  if (hasLayout(element))
    elementBytes = DataLayout().getTypeSize(element).getFixedValue();
  return llvm::SaturatingMultiply(count, elementBytes);
}

/// Whether LLVM can keep the slot at `address` in registers.
static bool isPromotable(Value address) {
  return llvm::all_of(address.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto offset = dyn_cast<LLVM::GEPOp>(user))
      return offset.getDynamicIndices().empty() && isPromotable(offset);
    if (auto load = dyn_cast<LLVM::LoadOp>(user))
      return !load.getVolatile_();
    if (auto store = dyn_cast<LLVM::StoreOp>(user))
      return !store.getVolatile_() && &use == &store.getAddrMutable();
    return isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::DbgDeclareOp>(
        user);
  });
}

namespace {
/// The allocations that a function's return releases, and its tail calls.
struct FrameUses {
  /// With `repeats`, an op of `region` may have several live allocations.
  void collect(Region &region, bool repeats, bool isParallel);

  /// Those that one slot of a fixed size can stand in for.
  SmallVector<Operation *, 0> fixed;
  SmallVector<Operation *, 0> others;
  SmallVector<LLVM::CallOp, 0> tailCalls;
  bool restoresStack = false;
};
} // namespace

void FrameUses::collect(Region &region, bool repeats, bool isParallel) {
  if (region.empty())
    return;
  SmallPtrSet<Block *, 4> looping = findBlocksInLoops(region.front());
  for (Block &block : region) {
    bool blockRepeats = repeats || looping.contains(&block);
    for (Operation &op : block) {
      if (allocatesOnStack(&op)) {
        bool isFixed = !blockRepeats && !isParallel &&
                       llvm::all_of(op.getOperands(), [](Value operand) {
                         return matchPattern(operand, m_Constant());
                       });
        (isFixed ? fixed : others).push_back(&op);
      }
      restoresStack |= isa<LLVM::StackRestoreOp>(op);
      if (auto call = dyn_cast<LLVM::CallOp>(op))
        if (call.getTailCallKind() == LLVM::TailCallKind::Tail ||
            call.getTailCallKind() == LLVM::TailCallKind::MustTail)
          tailCalls.push_back(call);
      if (!op.getNumRegions() || hasFrame(&op))
        continue;
      bool innerRepeats = !isSequentialScope(&op) &&
                          (blockRepeats || isa<LoopLikeOpInterface>(op));
      for (Region &inner : op.getRegions())
        collect(inner, innerRepeats, isParallel || !isSequential(&op));
    }
  }
}

/// Looks `name` up among an argument's attributes, at the callee and then at
/// the call.
static Attribute getArgumentAttr(CallOpInterface call,
                                 CallableOpInterface callee, unsigned position,
                                 StringRef name) {
  for (ArrayAttr all : {callee.getArgAttrsAttr(), call.getArgAttrsAttr()})
    if (all && position < all.size())
      if (Attribute attr = cast<DictionaryAttr>(all[position]).get(name))
        return attr;
  return nullptr;
}

static Obstacle planCopies(CallOpInterface call, CallableOpInterface callee,
                           SmallVectorImpl<ByValueArgument> &copies) {
  if (!callee.getArgAttrsAttr() && !call.getArgAttrsAttr())
    return std::nullopt;
  using LLVM::LLVMDialect;
  for (BlockArgument argument : callee.getCallableRegion()->getArguments()) {
    unsigned position = argument.getArgNumber();
    auto lookup = [&](StringRef name) {
      return getArgumentAttr(call, callee, position, name);
    };
    if (lookup(LLVMDialect::getInAllocaAttrName()) ||
        lookup(LLVMDialect::getPreallocatedAttrName()))
      return Reason::ArgumentPassing;
    Attribute byValue = lookup(LLVMDialect::getByValAttrName());
    if (!byValue)
      continue;
    auto typeAttr = dyn_cast<TypeAttr>(byValue);
    Type type = typeAttr ? typeAttr.getValue() : nullptr;
    if (!type || !LLVM::isCompatibleType(type) || !hasLayout(type) ||
        !isa<LLVM::LLVMPointerType>(argument.getType()))
      return Reason::ArgumentPassing;

    DataLayout layout = DataLayout::closest(callee);
    uint64_t alignment = layout.getTypeABIAlignment(type);
    if (auto wanted = dyn_cast_if_present<IntegerAttr>(
            lookup(LLVMDialect::getAlignAttrName())))
      alignment = std::max(alignment, wanted.getValue().getLimitedValue());
    copies.push_back({position, type, layout.getTypeSize(type).getFixedValue(),
                      static_cast<unsigned>(alignment)});
  }
  return std::nullopt;
}

/// Returns whether the LLVM dialect's own hooks will hoist or release `found`
/// correctly. They add lifetime markers too, which lets slots be shared.
static bool llvmHooksSuffice(CallOpInterface call, Region &body,
                             const FrameUses &found) {
  if (!isa<LLVM::CallOp, LLVM::InvokeOp>(call) ||
      !isa<LLVM::LLVMFuncOp>(call->getParentOp()))
    return false;
  auto isDynamic = [&](Operation *op) {
    return isa<LLVM::AllocaOp>(op) && op->getParentRegion() == &body &&
           !matchPattern(op->getOperand(0), m_Constant());
  };
  auto isInPrologue = [&](Operation *op) {
    return isa<LLVM::AllocaOp>(op) && op->getBlock() == &body.front();
  };
  return llvm::all_of(found.fixed, isInPrologue) &&
         llvm::all_of(found.others, isDynamic);
}

/// The LLVM dialect's hook gives a slot a new constant, and marks its life from
/// the entry to each return.
static int64_t countHookOps(CallOpInterface call, Region &body,
                            const FrameUses &found) {
  if (!isa<LLVM::CallOp, LLVM::InvokeOp>(call))
    return 0;
  int64_t exits = llvm::count_if(body, std::mem_fn(&Block::hasNoSuccessors));
  return static_cast<int64_t>(found.fixed.size() + found.others.size()) *
         (2 + exits);
}

/// A task may be suspended, and then has no stack to come back to.
static Obstacle checkRestorable(Operation *call) {
  Operation *scope = call->getParentOp();
  while (!hasFrame(scope))
    scope = scope->getParentOp();
  return isTask(scope) ? Obstacle(Verdict(Reason::StackNotReleased, scope))
                       : std::nullopt;
}

Obstacle planStack(const Function &caller, CallOpInterface call,
                   const Function &callee, bool movesBody, StackPlan &plan) {
  if (Obstacle obstacle = planCopies(call, callee.op, plan.copies))
    return obstacle;
  FrameUses found;
  found.collect(*callee.body, /*repeats=*/false, /*isParallel=*/false);
  for (LLVM::CallOp tailCall : found.tailCalls) {
    if (tailCall.getTailCallKind() == LLVM::TailCallKind::MustTail)
      return Reason::RequiredTailCall;
    plan.tailCalls.push_back(tailCall);
  }
  if (found.restoresStack)
    if (Obstacle obstacle = checkRestorable(call))
      return obstacle;
  if (found.fixed.empty() && found.others.empty() && plan.copies.empty())
    return std::nullopt;
  plan.hookOps = countHookOps(call, *callee.body, found);

  // An exception would pass by the ops that release the memory.
  bool mayUnwind = isa<LLVM::InvokeOp>(call) &&
                   !cast<LLVM::LLVMFuncOp>(*callee.op).getNoUnwind();
  if (mayUnwind && !found.others.empty())
    return Verdict(Reason::StackNotReleased, call);

  bool leftToHooks = llvmHooksSuffice(call, *callee.body, found);
  Region *region = call->getParentRegion();
  while (!hasFrame(region->getParentOp()) &&
         isSequential(region->getParentOp()))
    region = region->getParentRegion();
  if (hasFrame(region->getParentOp())) {
    plan.frame = region;
    // A size that turns constant makes a slot, which no restore releases.
    for (Operation *allocation :
         llvm::concat<Operation *>(found.fixed, found.others)) {
      uint64_t bytes = estimateBytes(allocation, call, *callee.body)
                           .value_or(caller.mayRecur ? kMaxFrameBytes : 0);
      if (bytes > kMaxRegisterBytes || !isPromotable(allocation->getResult(0)))
        plan.bytes = llvm::SaturatingAdd(plan.bytes, bytes);
    }
    for (const ByValueArgument &copy : plan.copies)
      plan.bytes = llvm::SaturatingAdd(plan.bytes, copy.bytes);
  } else {
    plan.bracketed = found.fixed;
    llvm::append_range(found.others, std::exchange(found.fixed, {}));
  }

  uint64_t limit = caller.mayRecur ? kMaxRecursiveFrameBytes : kMaxFrameBytes;
  // LLVM overlays slots whose marked lives do not meet. Bodies that move may
  // end up within each other, but copies do not.
  plan.marksLives = leftToHooks;
  bool isOverlaid = leftToHooks && !movesBody && !mayUnwind;
  if (plan.bytes &&
      llvm::SaturatingAdd(plan.bytes,
                          isOverlaid ? 0 : caller.inlinedStackBytes) > limit)
    return Reason::StackTooLarge;
  if (isOverlaid)
    plan.bytes = 0;
  if (leftToHooks)
    return std::nullopt;

  plan.hoisted = std::move(found.fixed);
  plan.restoresStack = !found.others.empty() || !plan.frame;
  if (!plan.restoresStack)
    return std::nullopt;
  for (Operation *allocation : found.others)
    if (!isa<memref::AllocaOp, LLVM::AllocaOp>(allocation))
      return Verdict(Reason::StackNotReleased, allocation);
  return checkRestorable(call);
}

void hoistAllocation(Operation *allocation, Region &frame) {
  allocation->moveBefore(&frame.front(), frame.front().begin());
  OpBuilder builder(allocation);
  for (OpOperand &operand : allocation->getOpOperands())
    operand.set(builder.clone(*operand.get().getDefiningOp())->getResult(0));
}

Value copyByValue(OpBuilder &builder, Location loc, Value pointer,
                  const ByValueArgument &argument, const StackPlan &plan) {
  auto constant = [&](OpBuilder &at, uint64_t value) {
    return LLVM::ConstantOp::create(
        at, loc, at.getI64IntegerAttr(static_cast<int64_t>(value)));
  };
  OpBuilder start =
      plan.frame ? OpBuilder::atBlockBegin(&plan.frame->front()) : builder;
  Value slot =
      LLVM::AllocaOp::create(start, loc, pointer.getType(), argument.type,
                             constant(start, 1), argument.alignment);
  if (plan.marksLives)
    compat::createLifetimeMarker<LLVM::LifetimeStartOp>(builder, slot);
  LLVM::MemcpyOp::create(builder, loc, slot, pointer,
                         constant(builder, argument.bytes),
                         /*isVolatile=*/false);
  return slot;
}

void releaseCopy(OpBuilder &builder, Value slot, const StackPlan &plan) {
  if (plan.marksLives)
    compat::createLifetimeMarker<LLVM::LifetimeEndOp>(builder, slot);
}

void clearTailCall(Operation *call) {
  cast<LLVM::CallOp>(call).setTailCallKind(LLVM::TailCallKind::None);
}

Value saveStack(OpBuilder &builder, Location loc) {
  return LLVM::StackSaveOp::create(
      builder, loc, LLVM::LLVMPointerType::get(builder.getContext()));
}

void restoreStack(OpBuilder &builder, Value saved) {
  LLVM::StackRestoreOp::create(builder, saved.getLoc(), saved);
}

} // namespace mlir::braid::inlining
