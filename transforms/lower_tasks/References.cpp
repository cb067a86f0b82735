// Every SSA value that is a handle owns one reference. A use either borrows it
// or takes one; the last use is given the value's own, if it takes any.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::braid;

namespace {

/// A step in the life of a handle, and where it goes.
struct Action {
  enum Kind {
    /// The value starts to exist, with a reference.
    Own,
    Retain,
    /// The next op takes the value's own reference.
    GiveAway,
    Release
  } kind;
  Value value;
  OpBuilder::InsertPoint where;
};

} // namespace

static bool takesReference(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<async::RuntimeStoreOp>(user))
    return use.getOperandNumber() == 0;
  return isa<CallOpInterface, UnrealizedConversionCastOp>(user) ||
         user->hasTrait<OpTrait::IsTerminator>();
}

/// Other ops, such as `arith.select` or an await of a nested value, return a
/// handle that something else owns.
static bool comesWithReference(Value value) {
  Operation *op = value.getDefiningOp();
  return !op || op->getNumRegions() > 0 ||
         isa<CallOpInterface, UnrealizedConversionCastOp, async::CreateGroupOp,
             async::RuntimeCreateGroupOp>(op);
}

/// Gives each way out of a block with several a block of its own, so that
/// what happens on one edge has a place.
static void splitEdges(Region &region) {
  for (Block *block : llvm::to_vector(llvm::make_pointer_range(region))) {
    if (block->getNumSuccessors() < 2)
      continue;
    for (BlockOperand &edge : block->getTerminator()->getBlockOperands())
      if (edge.get()->getNumArguments() || !edge.get()->getSinglePredecessor())
        splitEdge(edge);
  }
}

static OpBuilder::InsertPoint before(Operation *op) {
  return {op->getBlock(), op->getIterator()};
}
static OpBuilder::InsertPoint after(Operation *op) {
  return {op->getBlock(), std::next(op->getIterator())};
}
static OpBuilder::InsertPoint atStart(Block *block) {
  return {block, block->begin()};
}

/// Returns `blocks`, which starts with the value's own, extended by every block
/// from which one of them can be reached without passing the definition.
static SetVector<Block *> findLiveBlocks(SetVector<Block *> blocks) {
  for (size_t i = 1; i < blocks.size(); ++i)
    for (Block *predecessor : blocks[i]->getPredecessors())
      blocks.insert(predecessor);
  return blocks;
}

/// Takes time in proportion to the uses of `value` and its live blocks.
static void planOwned(Value value, SmallVectorImpl<Action> &plan) {
  Block *home = value.getParentBlock();
  Operation *producer = value.getDefiningOp();
  OpBuilder::InsertPoint birth = producer ? after(producer) : atStart(home);
  if (!comesWithReference(value))
    plan.push_back({Action::Retain, value, birth});
  plan.push_back({Action::Own, value, birth});

  // A use in a nested region counts as one by the op that holds the region.
  DenseMap<Block *, Operation *> lastUsers;
  SetVector<Block *> used;
  used.insert(home);
  for (Operation *nested : value.getUsers()) {
    Operation *user = home->getParent()->findAncestorOpInRegion(*nested);
    Operation *&last = lastUsers[user->getBlock()];
    if (!last || last->isBeforeInBlock(user))
      last = user;
    used.insert(user->getBlock());
  }
  SetVector<Block *> live = findLiveBlocks(std::move(used));
  auto isLiveIn = [&](Block *block) {
    return block != home && live.contains(block);
  };

  DenseSet<OpOperand *> givenAway;
  for (Block *block : live) {
    Operation *last = lastUsers.lookup(block);
    if (llvm::any_of(block->getSuccessors(), isLiveIn)) {
      for (Block *successor : block->getSuccessors())
        if (!isLiveIn(successor))
          plan.push_back({Action::Release, value, atStart(successor)});
    } else if (!last) {
      plan.push_back({Action::Release, value, birth});
    } else {
      MutableArrayRef<OpOperand> operands = last->getOpOperands();
      OpOperand *taker = llvm::find_if(operands, [&](OpOperand &use) {
        return use.get() == value && takesReference(use);
      });
      if (taker == operands.end()) {
        plan.push_back({Action::Release, value, after(last)});
      } else {
        plan.push_back({Action::GiveAway, value, before(last)});
        givenAway.insert(taker);
      }
    }
  }
  for (OpOperand &use : value.getUses())
    if (takesReference(use) && !givenAway.contains(&use))
      plan.push_back({Action::Retain, value, before(use.getOwner())});
}

static void planBorrowed(Value value, SmallVectorImpl<Action> &plan) {
  for (OpOperand &use : value.getUses())
    if (takesReference(use))
      plan.push_back({Action::Retain, value, before(use.getOwner())});
}

static SmallVector<Value> findHandles(FunctionOpInterface function) {
  SmallVector<Value> handles;
  auto add = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(handles),
                  [](Value value) { return isHandle(value.getType()); });
  };
  function->walk([&](Block *block) {
    add(block->getArguments());
    for (Operation &op : *block)
      add(op.getResults());
  });
  return handles;
}

static Value createNullArray(TaskLowering &lowering,
                             FunctionOpInterface function, int64_t size) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  Location loc = function.getLoc();
  Type pointer = lowering.pointerType;
  auto constant = [&](Type type, int64_t value) {
    return LLVM::ConstantOp::create(builder, loc, type, value);
  };
  Value count = constant(builder.getI64Type(), size);
  Value array = LLVM::AllocaOp::create(builder, loc, pointer, pointer, count);
  Value end =
      LLVM::GEPOp::create(builder, loc, pointer, pointer,
                          LLVM::ZeroOp::create(builder, loc, pointer), count);
  Value bytes = LLVM::PtrToIntOp::create(builder, loc, count.getType(), end);
  LLVM::MemsetOp::create(builder, loc, array, constant(builder.getI8Type(), 0),
                         bytes, /*isVolatile=*/false);
  return array;
}

OwnedHandles braid::countReferences(TaskLowering &lowering,
                                    FunctionOpInterface function,
                                    bool listOwned) {
  SmallVector<Value> handles = findHandles(function);
  if (handles.empty())
    return {};
  function->walk([](Region *region) { splitEdges(*region); });

  SmallVector<Action> plan;
  DenseMap<Value, int32_t> slots;
  for (Value handle : handles) {
    if (lowering.borrowed.contains(handle)) {
      planBorrowed(handle, plan);
      continue;
    }
    planOwned(handle, plan);
    if (listOwned)
      slots.try_emplace(handle, slots.size());
  }
  // An op's result may live only through its operand, so at one point nothing
  // is released before everything is retained.
  llvm::stable_sort(plan, [](const Action &left, const Action &right) {
    return left.kind < right.kind;
  });

  OwnedHandles owned;
  if (!slots.empty())
    owned = {createNullArray(lowering, function, slots.size()), slots.size()};
  OpBuilder builder(function.getContext());
  Type pointer = lowering.pointerType;
  for (auto [kind, value, where] : plan) {
    Location loc = value.getLoc();
    builder.restoreInsertionPoint(where);
    if (kind == Action::Retain) {
      lowering.runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRetain),
                            value);
      continue;
    }
    if (kind == Action::Release)
      lowering.runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRelease),
                            value);
    if (!listOwned)
      continue;
    Value entry = kind == Action::Own
                      ? castIfNeeded(builder, loc, value, pointer)
                      : LLVM::ZeroOp::create(builder, loc, pointer);
    LLVM::StoreOp::create(
        builder, loc, entry,
        LLVM::GEPOp::create(builder, loc, pointer, pointer, owned.array,
                            ArrayRef<LLVM::GEPArg>{slots.lookup(value)}));
  }
  return owned;
}
