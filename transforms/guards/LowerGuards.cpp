// A block is cut after each op that may fail. Each later piece goes into a
// branch on the status so far, and the branches follow one another:
//
//     a; check s; b; check t; c   =>   a
//                                      u = if s == 0 { b; yield t } else { s }
//                                      if u == 0 { c }
//
// The values of the check that failed travel beside the status. After a failure
// the ordinary values are dead, and before one the check's are, so the two
// share results and carried values. That leaves each tensor with one owner.

#include "LowerGuards.h"

#include "braid/dialect/guards/GuardOps.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/support/Editing.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERGUARDSPASS
#include "braid/transforms/guards/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::guards;

namespace {

/// How the code so far has gone. The status is null if it cannot have failed.
struct Outcome {
  Value status;
  /// The guard's values, which mean something only if the status is not zero.
  SmallVector<Value, 2> values;
};

/// A lowered block, whose terminator does not yet pass on the outcome.
struct Exit {
  Operation *terminator;
  Outcome outcome;

  /// The operands of the terminator, less a loop's condition.
  MutableArrayRef<OpOperand> getSlots() const {
    return terminator->getOpOperands().drop_front(
        isa<scf::ConditionOp, ConditionOp>(terminator));
  }
};

/// The slot in which each of the guard's values leaves a region. One that has
/// none is the same on each path, and is defined outside.
using Placement = SmallVector<std::optional<unsigned>, 2>;

class GuardLowering {
public:
  explicit GuardLowering(DenseSet<Operation *> &mayFail) : mayFail(mayFail) {}

  void lower(GuardOp guard);

private:
  Exit lowerBlock(Block &block, Outcome outcome = {});
  Outcome lowerBranch(Operation *&op);
  Outcome lowerLoop(Operation *&op);
  Outcome lowerOp(Operation *&op);

  Outcome skipOnFailure(Block::iterator begin, Block::iterator end,
                        const Outcome &before, const Outcome &within);
  bool isSpent(Value tensor, Operation *branch);
  void settle(Exit &exit, const Placement &placement);
  Outcome passOn(MutableArrayRef<Exit> exits, Operation *op,
                 function_ref<ValueRange(TypeRange)> addSlots);

  Value isGood(OpBuilder &builder, Value status) {
    return arith::CmpIOp::create(builder, status.getLoc(),
                                 arith::CmpIPredicate::eq, status, zero);
  }

  /// The checks, and the ops between them and their guards.
  DenseSet<Operation *> &mayFail;
  /// The branches that this guard's lowering has passed.
  DenseSet<Operation *> finished;
  Value zero;
};

} // namespace

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static bool isInside(Value value, Operation *op) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

/// Builds `if condition { body; yield firsts } else { yield seconds }`, where a
/// null stands for a filler.
static scf::IfOp createBranch(OpBuilder builder, Value condition,
                              ArrayRef<std::pair<Value, Value>> slots,
                              Block *body = nullptr) {
  Location loc = condition.getLoc();
  auto types = llvm::map_to_vector(slots, [](auto slot) {
    return (slot.first ? slot.first : slot.second).getType();
  });
  auto branch = scf::IfOp::create(builder, loc, types, condition,
                                  /*addThenBlock=*/true,
                                  /*addElseBlock=*/!slots.empty());
  if (body)
    branch.thenBlock()->getOperations().splice(branch.thenBlock()->end(),
                                               body->getOperations());
  for (Region &region : branch->getRegions()) {
    if (region.empty())
      continue;
    builder.setInsertionPointToEnd(&region.front());
    SmallVector<Value> values;
    for (auto [slot, type] : llvm::zip_equal(slots, types)) {
      Value value = region.getRegionNumber() == 0 ? slot.first : slot.second;
      values.push_back(value ? value : createFiller(builder, loc, type));
    }
    scf::YieldOp::create(builder, loc, values);
  }
  return branch;
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

/// These cost nothing and cannot trap, and later passes need to see them.
static bool staysOutside(Operation &op) {
  return op.getNumOperands() == 0 &&
         (op.hasTrait<OpTrait::ConstantLike>() || isa<tensor::EmptyOp>(op));
}

/// Whether `branch` seems to hold the last use of `tensor`.
bool GuardLowering::isSpent(Value tensor, Operation *branch) {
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

/// Makes the ops from `begin` to `end` run only if `before` is good. `within`
/// is their own outcome.
Outcome GuardLowering::skipOnFailure(Block::iterator begin, Block::iterator end,
                                     const Outcome &before,
                                     const Outcome &within) {
  // Which values leave is known only once the ops are in a region, and the
  // branch that has results for them can be built only after that.
  Block *block = end->getBlock();
  OpBuilder builder(block, end);
  Value condition = isGood(builder, before.status);
  auto draft = scf::IfOp::create(builder, condition.getLoc(), TypeRange(),
                                 condition, true, false);
  Block *body = draft.thenBlock();
  if (begin != end)
    body->getOperations().splice(body->end(), block->getOperations(), begin,
                                 condition.getDefiningOp()->getIterator());
  for (Operation &op : llvm::make_early_inc_range(*body))
    if (staysOutside(op))
      op.moveBefore(draft);
  finished.insert(draft);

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
                  isSpent(old, draft);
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
        if (!draft->isAncestor(use.getOwner()))
          laterUses.push_back(&use);
      if (laterUses.size() == numUses || ofNew.contains(result))
        continue;
      if (!isTensor(result) ||
          !tryToShare(result, findEarlierVersion(result, draft)))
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
  // Where tensors change places, any of the guard's is better than a filler.
  for (Value made : unpaired)
    if (!isTensor(made) || llvm::none_of(before.values, [&](Value old) {
          return tryToShare(made, old);
        }))
      addSlot(made, nullptr);

  scf::IfOp branch = createBranch(builder, condition, slots, body);
  finished.erase(draft);
  draft.erase();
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

Exit GuardLowering::lowerBlock(Block &block, Outcome outcome) {
  SmallVector<Operation *> cuts;
  for (Operation &op : block)
    if (mayFail.erase(&op))
      cuts.push_back(&op);
  cuts.push_back(block.getTerminator());

  // The piece to come starts after this op, or at the start of the block.
  Operation *last = nullptr;
  for (Operation *cut : cuts) {
    bool isFinal = cut == cuts.back();
    Block::iterator end = std::next(cut->getIterator(), isFinal ? 0 : 1);
    Outcome within = isFinal ? Outcome() : lowerOp(cut);
    Block::iterator begin =
        last ? std::next(last->getIterator()) : block.begin();

    if (!outcome.status) {
      for (Operation &op : llvm::make_range(begin, end))
        finished.insert(&op);
      outcome = within;
    } else if (within.status || begin != end) {
      outcome = skipOnFailure(begin, end, outcome, within);
    }
    last = end->getPrevNode();
  }
  return {block.getTerminator(), outcome};
}

//===----------------------------------------------------------------------===//
// Leaving a region
//===----------------------------------------------------------------------===//

/// Makes each slot of the placement hold its value of the guard on failure.
void GuardLowering::settle(Exit &exit, const Placement &placement) {
  MutableArrayRef<OpOperand> slots = exit.getSlots();
  llvm::SmallMapVector<unsigned, Value, 2> onFailure;
  DenseSet<Value> moved;
  for (auto [slot, value] : llvm::zip(placement, exit.outcome.values)) {
    if (slot && slots[*slot].get() != value) {
      onFailure[*slot] = value;
      moved.insert(value);
    }
  }
  if (onFailure.empty())
    return;

  // A tensor that moves must not stay in its own slot as well.
  DenseSet<unsigned> placed;
  for (std::optional<unsigned> slot : placement)
    if (slot)
      placed.insert(*slot);
  for (auto [index, slot] : llvm::enumerate(slots))
    if (isTensor(slot.get()) && moved.contains(slot.get()) &&
        !placed.contains(index))
      onFailure[index] = nullptr;

  auto pairs = llvm::map_to_vector(onFailure, [&](auto entry) {
    return std::pair(slots[entry.first].get(), entry.second);
  });
  OpBuilder builder(exit.terminator);
  scf::IfOp branch =
      createBranch(builder, isGood(builder, exit.outcome.status), pairs);
  for (auto [entry, result] : llvm::zip_equal(onFailure, branch.getResults()))
    slots[entry.first].set(result);
}

/// Picks a slot that is there already for value `index`, if one suits.
static std::optional<unsigned> findSlot(ArrayRef<Exit> exits, unsigned index,
                                        const DenseSet<unsigned> &taken) {
  std::optional<unsigned> sameType;
  for (const Exit &exit : exits) {
    if (!exit.outcome.status)
      continue;
    Value value = exit.outcome.values[index];
    // An ordinary number is cheaper to carry twice than to merge.
    if (!isTensor(value))
      return std::nullopt;
    for (auto [number, slot] : llvm::enumerate(exit.getSlots())) {
      if (taken.contains(number) || slot.get().getType() != value.getType())
        continue;
      if (slot.get() == value)
        return number;
      sameType = sameType.value_or(number);
    }
  }
  return sameType;
}

/// Makes `exits`, which are in `op` and lead to one place, pass on their
/// outcomes, and returns the outcome there. `addSlots` makes that place take
/// more values of the given types, and returns all that it takes.
Outcome GuardLowering::passOn(MutableArrayRef<Exit> exits, Operation *op,
                              function_ref<ValueRange(TypeRange)> addSlots) {
  auto canFail = [](const Exit &exit) { return bool(exit.outcome.status); };
  Outcome result = llvm::find_if(exits, canFail)->outcome;
  unsigned numSlots = exits[0].getSlots().size();
  SmallVector<Type> added;
  Placement placement;
  DenseSet<unsigned> taken;
  for (auto [index, first] : llvm::enumerate(result.values)) {
    std::optional<unsigned> &slot = placement.emplace_back();
    bool isFixed = !isInside(first, op);
    for (const Exit &exit : llvm::make_filter_range(exits, canFail)) {
      isFixed &= exit.outcome.values[index] == first;
      // A tensor that leaves anyway must not also live on beside the op.
      isFixed &= !isTensor(first) ||
                 !llvm::is_contained(exit.terminator->getOperands(), first);
    }
    if (isFixed)
      continue;
    slot = findSlot(exits, index, taken);
    if (slot) {
      taken.insert(*slot);
      continue;
    }
    slot = numSlots + added.size();
    taken.insert(*slot);
    added.push_back(first.getType());
    for (Exit &exit : exits) {
      // A tensor that is passed on for nothing would keep its buffer busy.
      OpBuilder builder(exit.terminator);
      Value value = canFail(exit) && !isTensor(first)
                        ? exit.outcome.values[index]
                        : createFiller(builder, op->getLoc(), first.getType());
      exit.terminator->insertOperands(exit.terminator->getNumOperands(), value);
    }
  }

  added.push_back(zero.getType());
  for (Exit &exit : exits) {
    settle(exit, placement);
    exit.terminator->insertOperands(exit.terminator->getNumOperands(),
                                    canFail(exit) ? exit.outcome.status : zero);
  }
  ValueRange received = addSlots(added);
  result.status = received.back();
  for (auto [slot, value] : llvm::zip_equal(placement, result.values))
    if (slot)
      value = received[*slot];
  return result;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

Outcome GuardLowering::lowerBranch(Operation *&op) {
  SmallVector<Exit, 2> exits;
  for (Region &region : op->getRegions()) {
    if (region.empty()) {
      OpBuilder builder(op);
      builder.createBlock(&region);
      scf::YieldOp::create(builder, op->getLoc());
    }
    exits.push_back(lowerBlock(region.front()));
  }
  return passOn(exits, op, [&](TypeRange types) -> ValueRange {
    op = appendResults(op, types);
    return op->getResults();
  });
}

/// A failure in the body reaches the first region as if that began with a
/// check, and one in the first region ends the loop.
Outcome GuardLowering::lowerLoop(Operation *&op) {
  Location loc = op->getLoc();
  Block &before = op->getRegion(0).front(), &after = op->getRegion(1).front();
  auto addArguments = [&](Block &block, TypeRange types) -> ValueRange {
    block.addArguments(types, SmallVector<Location>(types.size(), loc));
    return block.getArguments();
  };

  Outcome carried;
  if (Exit back = lowerBlock(after); back.outcome.status)
    carried = passOn(back, op, [&](TypeRange types) {
      OpBuilder builder(op);
      for (Type type : types.drop_back())
        op->insertOperands(op->getNumOperands(),
                           createFiller(builder, loc, type));
      op->insertOperands(op->getNumOperands(), zero);
      return addArguments(before, types);
    });

  Exit test = lowerBlock(before, carried);
  OpBuilder builder(test.terminator);
  test.terminator->setOperand(
      0, arith::AndIOp::create(builder, loc, test.terminator->getOperand(0),
                               isGood(builder, test.outcome.status)));
  return passOn(test, op, [&](TypeRange types) -> ValueRange {
    addArguments(after, types);
    op = appendResults(op, types);
    return op->getResults();
  });
}

Outcome GuardLowering::lowerOp(Operation *&op) {
  if (auto check = dyn_cast<CheckOp>(op)) {
    Outcome outcome{check.getStatus(), check.getValues()};
    check.erase();
    return outcome;
  }
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return lowerBranch(op);
  if (!isa<scf::ForOp>(op))
    return lowerLoop(op);

  ConvertedLoop loop = convertToWhile(op);
  Outcome outcome = lowerLoop(loop.op);
  if (loop.needsStackScope)
    wrapInStackScope(loop.op->getRegion(1).front());
  return outcome;
}

void GuardLowering::lower(GuardOp guard) {
  IRRewriter rewriter(guard);
  zero = arith::ConstantOp::create(rewriter, guard.getLoc(),
                                   rewriter.getI32IntegerAttr(0));
  Exit exit = lowerBlock(*guard.getBody());
  Placement placement;
  llvm::append_range(placement, llvm::seq<unsigned>(guard.getValues().size()));
  settle(exit, placement);

  SmallVector<Value> results = {exit.outcome.status ? exit.outcome.status
                                                    : zero};
  llvm::append_range(results, exit.terminator->getOperands());
  exit.terminator->erase();
  rewriter.inlineBlockBefore(guard.getBody(), guard);
  rewriter.replaceOp(guard, results);
}

void guards::lowerGuards(Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](GuardOp guard) {
    localizeAffineOperands(guard);
    return WalkResult::skip();
  });

  // Inner guards come first, so each finds only its own checks.
  SmallVector<GuardOp> guards;
  DenseSet<Operation *> mayFail;
  walkAhead(root, [&](Operation *op) {
    if (isa<GuardOp>(op) && op != root)
      guards.push_back(cast<GuardOp>(op));
    if (isa<CheckOp>(op))
      while (!isa<GuardOp>(op) && mayFail.insert(op).second)
        op = op->getParentOp();
  });
  for (GuardOp guard : guards)
    GuardLowering(mayFail).lower(guard);
}

namespace {
struct LowerGuardsPass : braid::impl::LowerGuardsPassBase<LowerGuardsPass> {
  void runOnOperation() override { lowerGuards(getOperation()); }
};
} // namespace
