#include "Predication.h"

#include "braid/dialect/Ops.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::guards;

/// One step back. A wrong guess can cost a copy, but cannot change a result.
static Value getPreviousVersion(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *parent = argument.getOwner()->getParentOp();
    unsigned index = argument.getArgNumber();
    if (auto loop = dyn_cast<scf::ForOp>(parent))
      return loop.getTiedLoopInit(argument)->get();
    if (!isa<scf::WhileOp, WhileOp>(parent))
      return nullptr;
    Block &before = parent->getRegion(0).front();
    return argument.getOwner() == &before ? parent->getOperand(index)
                                          : before.back().getOperand(index + 1);
  }

  auto result = cast<OpResult>(value);
  Operation *op = result.getOwner();
  unsigned index = result.getResultNumber();
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return op->getRegions().back().front().back().getOperand(index);
  if (isa<scf::WhileOp, WhileOp>(op))
    return op->getRegion(1).getArgument(index);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getInitArgs()[index];
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.getTiedOpOperand(result)->get();

  // A call or a read is taken to give back its tensors in their order.
  auto hasType = [&](Value other) {
    return other.getType() == value.getType();
  };
  auto toSkip = llvm::count_if(op->getResults().take_front(index), hasType);
  for (Value operand : op->getOperands())
    if (hasType(operand) && toSkip-- == 0)
      return operand;
  return nullptr;
}

/// Follows a tensor made inside `scope` back to the one outside of which it is
/// probably the next version. Returns null if there is none.
static Value findEarlierVersion(Value tensor, Operation *scope) {
  Value value = tensor;
  while (value && isInside(value, scope))
    value = getPreviousVersion(value);
  return value && value.getType() == tensor.getType() ? value : nullptr;
}

/// These cost nothing and cannot trap, and later passes need to see them.
static bool staysOutside(Operation &op) {
  return op.getNumOperands() == 0 &&
         (op.hasTrait<OpTrait::ConstantLike>() || isa<tensor::EmptyOp>(op));
}

/// Whether `branch` seems to hold the last use of `tensor`.
bool Predicator::holdsLastUse(Value tensor, Operation *branch) {
  auto loop = branch->getParentOfType<LoopLikeOpInterface>();
  if (loop && !isInside(tensor, loop))
    return false;
  bool isUsed = false;
  for (Operation *user : tensor.getUsers()) {
    Operation *sibling = branch->getBlock()->findAncestorOpInBlock(*user);
    if (sibling && !finished.contains(sibling))
      return false;
    isUsed |= sibling == branch;
  }
  return isUsed;
}

void Predicator::keepUnconditional(Block::iterator begin, Block::iterator end) {
  for (Operation &op : llvm::make_range(begin, end))
    finished.insert(&op);
}

Outcome Predicator::skipOnFailure(Block::iterator begin, Block::iterator end,
                                  const Outcome &before,
                                  const Outcome &within) {
  // Which values leave is known only once the ops are in a region, and the
  // branch that has results for them can be built only after that.
  Block *block = end->getBlock();
  OpBuilder builder(block, end);
  Value condition = createIsSuccess(builder, before.status, zero);
  auto temporary = scf::IfOp::create(builder, condition.getLoc(), TypeRange(),
                                     condition, true, false);
  Block *body = temporary.thenBlock();
  if (begin != end)
    body->getOperations().splice(body->end(), block->getOperations(), begin,
                                 condition.getDefiningOp()->getIterator());
  for (Operation &op : llvm::make_early_inc_range(*body))
    if (staysOutside(op))
      op.moveBefore(temporary);
  finished.insert(temporary);

  // Each slot has its value after success and after an earlier failure.
  SmallVector<std::pair<Value, Value>> slots;
  DenseMap<Value, unsigned> ofNew, ofOld;
  DenseMap<std::pair<Value, Value>, unsigned> ofPair;
  auto addSlot = [&](Value now, Value earlier) {
    unsigned index = slots.size();
    if (!ofPair.try_emplace({now, earlier}, index).second)
      return;
    slots.emplace_back(now, earlier);
    ofNew.try_emplace(now, index);
    if (earlier)
      ofOld.try_emplace(earlier, index);
  };
  DenseSet<Value> kept;
  if (within.status) {
    addSlot(within.status, before.status);
    for (auto [now, earlier] : llvm::zip_equal(within.values, before.values))
      if (now != earlier)
        addSlot(now, earlier);
      else
        kept.insert(now);
  }

  auto tryToShare = [&](Value made, Value old) {
    bool isFree = old && old.getType() == made.getType() &&
                  !ofOld.contains(old) && !kept.contains(old) &&
                  holdsLastUse(old, temporary);
    if (isFree)
      addSlot(made, old);
    return isFree;
  };
  SmallVector<OpOperand *> laterUses;
  SmallVector<Value> unpaired;
  for (Operation &op : *body) {
    for (Value result : op.getResults()) {
      size_t numUses = laterUses.size();
      for (OpOperand &use : result.getUses())
        if (!temporary->isAncestor(use.getOwner()))
          laterUses.push_back(&use);
      if (laterUses.size() == numUses || ofNew.contains(result))
        continue;
      if (!isTensor(result) ||
          !tryToShare(result, findEarlierVersion(result, temporary)))
        unpaired.push_back(result);
    }
  }
  // One of the guard's tensors that only changes places must go on from there.
  for (Value old : before.values)
    if (isTensor(old) && ofNew.contains(old))
      for (OpOperand &use : old.getUses())
        if (Operation *user = block->findAncestorOpInBlock(*use.getOwner());
            user && !finished.contains(user))
          laterUses.push_back(&use);
  // Where tensors change places, any of the guard's is better than a
  // placeholder.
  for (Value made : unpaired)
    if (!isTensor(made) || llvm::none_of(before.values, [&](Value old) {
          return tryToShare(made, old);
        }))
      addSlot(made, nullptr);

  scf::IfOp branch = createBranch(builder, condition, slots, body);
  finished.erase(temporary);
  temporary.erase();
  finished.insert(branch);
  for (OpOperand *use : laterUses)
    if (auto slot = ofNew.find(use->get()); slot != ofNew.end())
      use->set(branch.getResult(slot->second));

  auto merge = [&](Value now, Value earlier) -> Value {
    if (now)
      return now == earlier && !ofPair.contains({now, earlier})
                 ? now
                 : branch.getResult(ofPair.at({now, earlier}));
    auto found = ofOld.find(earlier);
    return found == ofOld.end() ? earlier : branch.getResult(found->second);
  };
  Outcome after{merge(within.status, before.status), {}};
  for (auto [index, earlier] : llvm::enumerate(before.values))
    after.values.push_back(
        merge(within.status ? within.values[index] : nullptr, earlier));
  return after;
}
