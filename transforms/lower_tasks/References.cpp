// Every SSA value that is a handle owns one reference. A use either borrows it
// or takes one; a last use that takes one gets the value's, with no retain.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "braid/transforms/support/ReleasePoints.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::braid;

namespace {

/// A step in the life of a handle, and where it goes.
struct Action {
  enum Kind {
    /// The value starts to exist, with a reference.
    Define,
    Retain,
    /// The next op takes the value's reference.
    Move,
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

static void splitEdges(Region &region) {
  for (Block *block : llvm::to_vector(llvm::make_pointer_range(region)))
    if (!block->empty())
      splitEdgesForRelease(&block->back(), [](Value) { return true; });
}

static OpBuilder::InsertPoint before(Operation *op) {
  return {op->getBlock(), op->getIterator()};
}

/// The first operand of `op`, if any, that takes a reference to `value`.
static OpOperand *findTaker(Operation *op, Value value) {
  for (OpOperand &use : op->getOpOperands())
    if (use.get() == value && takesReference(use))
      return &use;
  return nullptr;
}

static void planOwned(Value value, SmallVectorImpl<Action> &plan) {
  OpBuilder::InsertPoint definition = getPointAfterDefinition(value);
  if (!comesWithReference(value))
    plan.push_back({Action::Retain, value, definition});
  plan.push_back({Action::Define, value, definition});

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
  SmallPtrSet<OpOperand *, 2> moves;
  for (const ReleasePoint &end :
       findReleasePoints(value, value.getParentBlock(), uses)) {
    if (OpOperand *taker =
            end.lastUser ? findTaker(end.lastUser, value) : nullptr) {
      plan.push_back({Action::Move, value, before(end.lastUser)});
      moves.insert(taker);
    } else {
      plan.push_back({Action::Release, value, end.point});
    }
  }
  for (OpOperand *use : uses)
    if (takesReference(*use) && !moves.contains(use))
      plan.push_back({Action::Retain, value, before(use->getOwner())});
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
    Value entry = kind == Action::Define
                      ? castIfNeeded(builder, loc, value, pointer)
                      : LLVM::ZeroOp::create(builder, loc, pointer);
    LLVM::StoreOp::create(
        builder, loc, entry,
        LLVM::GEPOp::create(builder, loc, pointer, pointer, owned.array,
                            ArrayRef<LLVM::GEPArg>{slots.lookup(value)}));
  }
  return owned;
}
