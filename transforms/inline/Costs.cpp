#include "braid/transforms/inline/Costs.h"

#include "braid/transforms/inline/LlvmFolding.h"
#include "braid/transforms/support/Loops.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::braid::inlining {

/// A forecast reads at most this many ops for each unit of its limit.
static constexpr uint64_t kStepsPerCost = 16;
static constexpr size_t kCachedForecasts = 16;

static bool isFixedOffset(Operation *op) {
  auto address = dyn_cast_if_present<LLVM::GEPOp>(op);
  return address && address.getDynamicIndices().empty();
}

uint64_t getCost(Operation *op) {
  using namespace LLVM;
  if (auto call = dyn_cast<CallOpInterface>(op))
    return std::max<uint64_t>(kCallCost, call.getArgOperands().size() + 1);
  if (op->hasTrait<OpTrait::IsTerminator>())
    return std::max(op->getNumSuccessors(), 1U) - 1;
  return !op->hasTrait<OpTrait::ConstantLike>() && !isFixedOffset(op) &&
         !isa<AllocaOp, AssumeOp, BitcastOp, DbgDeclareOp, DbgLabelOp,
              DbgValueOp, ExtractValueOp, FreezeOp, InsertValueOp, IntToPtrOp,
              LifetimeEndOp, LifetimeStartOp, NoAliasScopeDeclOp, PtrToIntOp,
              TruncOp>(op);
}

static Attribute findConstant(Value value) {
  Attribute constant;
  return matchPattern(value, m_Constant(&constant)) ? constant : nullptr;
}

SmallVector<KnownArgument> findKnownArguments(CallOpInterface call) {
  return llvm::map_to_vector(call.getArgOperands(), [](Value operand) {
    Operation *source = operand.getDefiningOp();
    if (isFixedOffset(source))
      source = source->getOperand(0).getDefiningOp();
    return KnownArgument{findConstant(operand),
                         isa_and_present<LLVM::AllocaOp>(source)};
  });
}

namespace {
/// Visits the ops that may run, each after those that dominate it.
class Forecaster {
public:
  explicit Forecaster(std::optional<uint64_t> limit) : limit(limit) {}

  std::optional<Forecast> run(Region &body, ArrayRef<KnownArgument> arguments);

private:
  using Blocks = llvm::SmallSetVector<Block *, 8>;

  bool visit(Region &region, uint64_t weight);
  bool visit(Operation *op, uint64_t weight, Blocks &live);
  bool folds(Operation *op, ArrayRef<Attribute> operands);
  bool branch(Operation *op, ArrayRef<Attribute> operands, Blocks &live);
  void noteSlotUse(Operation *op);

  std::optional<uint64_t> limit;
  uint64_t steps = 0;
  Forecast forecast;
  /// The values that the arguments make constant.
  llvm::SmallDenseMap<Value, Attribute, 8> constants;
  llvm::SmallDenseSet<Value, 8> slots;
  /// The loads and stores that go, unless a slot's address escapes.
  uint64_t slotAccesses = 0;
  bool slotEscapes = false;
};
} // namespace

/// Returns whether `op` goes, and notes its result if that is constant.
bool Forecaster::folds(Operation *op, ArrayRef<Attribute> operands) {
  if (op->getNumResults() != 1 || op->getNumRegions())
    return false;
  Value result = op->getResult(0);
  auto record = [&](Attribute constant) {
    if (constant)
      constants[result] = constant;
    return static_cast<bool>(constant);
  };
  if (auto test = dyn_cast<LLVM::ICmpOp>(op);
      test && isa<LLVM::LLVMPointerType>(test.getLhs().getType()))
    return operands[0] && operands[1] &&
           record(BoolAttr::get(
               op->getContext(),
               (operands[0] == operands[1]) ==
                   (test.getPredicate() == LLVM::ICmpPredicate::eq)));
  if (auto flag = dyn_cast_if_present<IntegerAttr>(operands.front());
      flag && isa<LLVM::SelectOp>(op)) {
    record(operands[flag.getValue().isZero() ? 2 : 1]);
    return true;
  }
  if (isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
    return record(evaluateLlvmOp(op, operands));

  if (!isMemoryEffectFree(op) || !result.getType().isIntOrIndexOrFloat())
    return false;
  // A folder may change its op.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult, 1> folded;
  if (failed(copy.get()->fold(operands, folded)) || folded.empty())
    return false;
  auto same = dyn_cast<Value>(folded.front());
  record(same ? constants.lookup(same) : cast<Attribute>(folded.front()));
  return true;
}

/// Adds the successors that `op` may take, and returns whether it is known
/// which.
bool Forecaster::branch(Operation *op, ArrayRef<Attribute> operands,
                        Blocks &live) {
  Block *taken = nullptr;
  auto interface = dyn_cast<BranchOpInterface>(op);
  if (std::optional<unsigned> index = findLlvmSuccessor(op, operands))
    taken = op->getSuccessor(*index);
  else if (interface)
    taken = interface.getSuccessorForOperands(operands);
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    if ((taken && taken != successor) || !live.insert(successor) ||
        !interface || !successor->hasOneUse())
      continue;
    SuccessorOperands passed = interface.getSuccessorOperands(index);
    for (BlockArgument argument : successor->getArguments())
      if (Attribute constant =
              constants.lookup(passed[argument.getArgNumber()]))
        constants[argument] = constant;
  }
  return taken;
}

void Forecaster::noteSlotUse(Operation *op) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!slots.contains(operand.get()))
      continue;
    if (isFixedOffset(op))
      slots.insert(op->getResult(0));
    else if (isa<LLVM::LoadOp>(op) ||
             (isa<LLVM::StoreOp>(op) && operand.getOperandNumber() == 1))
      ++slotAccesses;
    else
      slotEscapes = true;
  }
}

bool Forecaster::visit(Operation *op, uint64_t weight, Blocks &live) {
  bool isAffected = llvm::any_of(op->getOperands(), [&](Value operand) {
    return constants.contains(operand);
  });
  SmallVector<Attribute, 8> operands(op->getNumOperands());
  if (isAffected)
    for (auto [constant, operand] : llvm::zip(operands, op->getOperands()))
      if (!(constant = constants.lookup(operand)))
        constant = findConstant(operand);

  bool goes = op->getNumSuccessors() ? branch(op, operands, live)
                                     : isAffected && folds(op, operands);
  if (auto call = dyn_cast<CallOpInterface>(op); call && isAffected)
    if (auto target = dyn_cast<Value>(call.getCallableForCallee());
        target && isa_and_present<SymbolRefAttr>(constants.lookup(target)))
      forecast.resolvedCalls += weight;
  if (!slots.empty())
    noteSlotUse(op);

  SmallVector<InvocationBounds> bounds;
  if (auto choice = dyn_cast<RegionBranchOpInterface>(op); choice && isAffected)
    choice.getRegionInvocationBounds(operands, bounds);
  for (auto [index, region] : llvm::enumerate(op->getRegions())) {
    if (index < bounds.size() && bounds[index].getUpperBound() == 0U)
      goes = true;
    else if (!visit(region,
                    isa<LoopLikeOpInterface>(op) ? kLoopFactor : weight))
      return false;
  }
  if (goes)
    forecast.savedWork += std::min<uint64_t>(getCost(op), 1) * weight;
  else
    forecast.cost += getCost(op);
  return !limit || (forecast.cost <= *limit + slotAccesses &&
                    ++steps <= kStepsPerCost * (*limit + 1));
}

bool Forecaster::visit(Region &region, uint64_t weight) {
  if (region.empty())
    return true;
  SmallPtrSet<Block *, 4> looping;
  if (!limit)
    looping = findBlocksInLoops(region.front());
  Blocks live;
  live.insert(&region.front());
  for (size_t next = 0; next < live.size(); ++next) {
    Block *block = live[next];
    for (Operation &op : *block)
      if (!visit(&op, looping.contains(block) ? kLoopFactor : weight, live))
        return false;
  }
  return true;
}

std::optional<Forecast> Forecaster::run(Region &body,
                                        ArrayRef<KnownArgument> arguments) {
  for (auto [argument, known] : llvm::zip(body.getArguments(), arguments)) {
    // A call may convert its operands, and folders trust their types.
    auto typed = dyn_cast_if_present<TypedAttr>(known.constant);
    if (known.constant && (!typed || typed.getType() == argument.getType()))
      constants[argument] = known.constant;
    if (known.isSlot)
      slots.insert(argument);
  }
  if (!visit(body, /*weight=*/1))
    return std::nullopt;
  if (!slotEscapes)
    forecast.cost -= slotAccesses;
  return forecast;
}

std::optional<Forecast> lookAhead(Region &body,
                                  ArrayRef<KnownArgument> arguments,
                                  std::optional<uint64_t> limit) {
  return Forecaster(limit).run(body, arguments);
}

std::optional<uint64_t>
ForecastCache::getCost(Region &body, SmallVector<KnownArgument> arguments,
                       uint64_t limit) {
  // One address folds as much as another, and each string has its own.
  for (KnownArgument &argument : arguments)
    if (isa_and_present<SymbolRefAttr>(argument.constant))
      argument.constant = UnitAttr::get(body.getContext());
  for (const Entry &entry : entries)
    if ((entry.cost || entry.limit >= limit) &&
        llvm::equal(entry.arguments, arguments))
      return entry.cost;
  if (entries.size() == kCachedForecasts)
    entries.erase(entries.begin());
  std::optional<Forecast> forecast = lookAhead(body, arguments, limit);
  entries.push_back({std::move(arguments), limit,
                     forecast ? std::optional(forecast->cost) : std::nullopt});
  return entries.back().cost;
}

} // namespace mlir::braid::inlining
