#include "Families.h"

#include "braid/transforms/support/ControlFlow.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

SmallVector<Value> bufferize::getViewedValues(OpResult result) {
  Operation *op = result.getOwner();
  if (!holdsBuffer(result) || isTaken(result) || isa<GiveOp, TakeOp>(op))
    return {};
  if (auto hidden = dyn_cast<HiddenOp>(op))
    return llvm::filter_to_vector(getViewedByHidden(hidden), [&](Value value) {
      auto from = dyn_cast<BaseMemRefType>(value.getType());
      auto to = cast<BaseMemRefType>(getPayload(result.getType()));
      return from && from.getElementType() == to.getElementType() &&
             from.getMemorySpace() == to.getMemorySpace();
    });
  SmallVector<Value> values(op->getOperands());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.mightHaveTerminator())
        llvm::append_range(values, block.getTerminator()->getOperands());
  llvm::erase_if(values, std::not_fn(holdsBuffer));
  SmallVector<Value> alike = llvm::filter_to_vector(values, [&](Value value) {
    Type from = getElementTypeOrSelf(value), to = getElementTypeOrSelf(result);
    return from == to ||
           (to.isInteger() && from.isInteger(to.getIntOrFloatBitWidth()));
  });
  // Only a view of one of its operands gives elements another type.
  return alike.empty() && !isa<CallOpInterface>(op) ? values : alike;
}

SmallVector<Value> bufferize::getOverwritableInputs(AllocOp op) {
  auto user = dyn_cast<linalg::LinalgOp>(op->getNextNode());
  if (!user || user.getNumParallelLoops() != user.getNumLoops() ||
      !op.getType().getLayout().isIdentity() ||
      !llvm::is_contained(user.getDpsInits(), op.getResult()))
    return {};
  auto isUsedElementwise = [&](Value value) {
    return value.getType() == op.getType() &&
           llvm::all_of(user->getOpOperands(), [&](OpOperand &operand) {
             return operand.get() != value ||
                    (user.getMatchingIndexingMap(&operand).isIdentity() &&
                     user.isDpsInit(&operand) == (value == op));
           });
  };
  if (!isUsedElementwise(op))
    return {};
  return llvm::filter_to_vector(user.getDpsInputs(), isUsedElementwise);
}

/// The handles of one family have one type, and so one memory space.
static Attribute getSpace(Value value) {
  auto type = dyn_cast<BaseMemRefType>(getPayload(value.getType()));
  return type ? type.getMemorySpace() : Attribute();
}

static bool startsHandle(Operation *op) {
  return isa<TakeOp>(op) || (isa<AllocOp>(op) && !isTaken(op->getResult(0)));
}

static MemRefType getFlatType(BaseMemRefType type, int64_t size) {
  return MemRefType::get({size}, type.getElementType(), AffineMap(),
                         type.getMemorySpace());
}

static bool haveSameStaticSize(MemRefType a, MemRefType b) {
  return a.hasStaticShape() && b.hasStaticShape() &&
         a.getNumElements() == b.getNumElements();
}

static MemRefType mergeHandleTypes(MemRefType known, BaseMemRefType type) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked || !ranked.getLayout().isIdentity() ||
      !haveSameStaticSize(ranked, known ? known : ranked))
    return getFlatType(type, ShapedType::kDynamic);
  return !known || known == ranked
             ? ranked
             : getFlatType(known, ranked.getNumElements());
}

/// Pairs the allocations of one loop that differ only in shape, so that each
/// can be a spare for the other.
static void linkWithinLoops(Functions &functions, ArrayRef<Value> allocations,
                            SmallVectorImpl<std::pair<Value, Value>> &links) {
  DenseMap<std::tuple<Operation *, Attribute, Type, int64_t>, Value> firsts;
  for (Value allocation : allocations) {
    auto type = dyn_cast<MemRefType>(allocation.getType());
    Operation *outermost = nullptr, *op = allocation.getDefiningOp();
    for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
      if (isa<LoopLikeOpInterface>(op))
        outermost = op;
    if (functions.lookup(op)->isCalledInLoop)
      outermost = op;
    if (!outermost || !type || !type.hasStaticShape())
      continue;
    auto [first, isNew] =
        firsts.try_emplace({outermost, type.getMemorySpace(),
                            type.getElementType(), type.getNumElements()},
                           allocation);
    if (!isNew)
      links.emplace_back(first->second, allocation);
  }
}

Families::Families(Functions &functions) {
  llvm::IntEqClasses classes;
  auto getId = [&](Value value) {
    unsigned id = families.try_emplace(value, families.size()).first->second;
    classes.grow(id + 1);
    return id;
  };
  auto join = [&](Value a, Value b) {
    if (holdsBuffer(a))
      classes.join(getId(a), getId(b));
  };

  SmallVector<Value> allocations, callResults;
  SmallVector<std::pair<Value, Value>> links;
  auto joinCall = [&](CallOpInterface call, Block &body) {
    DenseSet<unsigned> returned;
    for (auto [result, value] :
         llvm::zip(call->getResults(), body.getTerminator()->getOperands()))
      if (holdsBuffer(result)) {
        join(result, value);
        callResults.push_back(result);
      }
    for (Value value : body.getTerminator()->getOperands())
      returned.insert(classes.findLeader(getId(value)));
    SmallVector<std::pair<Value, Value>> passed;
    for (auto [operand, argument] :
         llvm::zip(call.getArgOperands(), body.getArguments()))
      if (returned.contains(classes.findLeader(getId(argument))))
        passed.emplace_back(operand, argument);
    for (auto [operand, argument] : passed)
      join(operand, argument);
  };
  for (Function &function : functions.withWork()) {
    walkAhead(function.op, [&](Operation *op) {
      if (forEachFlow(op,
                      [&](OpOperand &from, Value to) { join(from.get(), to); }))
        return;
      if (startsHandle(op))
        allocations.push_back(op->getResult(0));
      if (auto alloc = dyn_cast<AllocOp>(op))
        for (Value input : getOverwritableInputs(alloc))
          links.emplace_back(input, alloc);
      if (Function *callee = functions.getInternalCallee(op))
        return joinCall(cast<CallOpInterface>(op), callee->op.front());
      for (OpResult result : op->getResults())
        for (Value viewed : getViewedValues(result))
          if (!isa<CallOpInterface>(op) || getSpace(viewed) == getSpace(result))
            join(viewed, result);
    });
  }

  llvm::for_each(allocations, getId);
  classes.compress();
  for (auto &[value, id] : families)
    id = classes[id];
  for (Value allocation : allocations) {
    MemRefType &type = types[families.at(allocation)];
    type = mergeHandleTypes(
        type, cast<BaseMemRefType>(getPayload(allocation.getType())));
  }
  linkWithinLoops(functions, allocations, links);
  unifyHandleTypes(links);
  for (Value value : llvm::concat<Value>(allocations, callResults))
    for (Operation *op = value.getDefiningOp();
         op && allocatingOps.insert({families.at(value), op}).second;)
      op = op->getParentOp();
}

/// A handle can pass from one family to another only if both use one type.
void Families::unifyHandleTypes(ArrayRef<std::pair<Value, Value>> links) {
  llvm::IntEqClasses linked(families.size());
  SmallVector<unsigned> flattened;
  for (auto [input, result] : links) {
    std::optional<unsigned> from = lookup(input), to = lookup(result);
    if (!from || !to || !haveSameStaticSize(types.at(*from), types.at(*to)))
      continue;
    linked.join(*from, *to);
    if (types.at(*from).getShape() != types.at(*to).getShape())
      flattened.push_back(*from);
  }
  DenseSet<unsigned> leaders;
  for (unsigned family : flattened)
    leaders.insert(linked.findLeader(family));
  for (auto &[family, type] : types)
    if (leaders.contains(linked.findLeader(family)))
      type = getFlatType(type, type.getNumElements());
}

std::optional<unsigned> Families::lookup(Value value) const {
  auto found = families.find(value);
  if (found == families.end() || !types.contains(found->second))
    return std::nullopt;
  return found->second;
}
