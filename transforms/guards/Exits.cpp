#include "Exits.h"

#include "braid/dialect/Ops.h"
#include "braid/transforms/support/Placeholders.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::guards;

MutableArrayRef<OpOperand> Exit::getSlots() const {
  return terminator->getOpOperands().drop_front(
      isa<scf::ConditionOp, ConditionOp>(terminator));
}

void guards::selectOnFailure(Exit &exit, const SlotAssignment &assignment,
                             Value zero) {
  MutableArrayRef<OpOperand> slots = exit.getSlots();
  llvm::SmallMapVector<unsigned, Value, 2> onFailure;
  DenseSet<Value> moved;
  for (auto [slot, value] : llvm::zip(assignment, exit.outcome.values)) {
    if (slot && slots[*slot].get() != value) {
      onFailure[*slot] = value;
      moved.insert(value);
    }
  }
  if (onFailure.empty())
    return;

  // A tensor that moves must not stay in its old slot as well.
  DenseSet<unsigned> placed;
  for (std::optional<unsigned> slot : assignment)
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
  scf::IfOp branch = createBranch(
      builder, createIsSuccess(builder, exit.outcome.status, zero), pairs);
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

Outcome guards::passOn(MutableArrayRef<Exit> exits, ControlFlow flow,
                       Value zero,
                       function_ref<ValueRange(TypeRange)> addSlots) {
  auto canFail = [](const Exit &exit) { return bool(exit.outcome.status); };
  auto extend = [&](const Exit &exit, Value value) {
    flow.extendTerminator(exit.terminator->getParentRegion()->getRegionNumber(),
                          value);
  };
  Outcome result = llvm::find_if(exits, canFail)->outcome;
  unsigned numSlots = exits[0].getSlots().size();
  SmallVector<Type> added;
  SlotAssignment assignment;
  DenseSet<unsigned> taken;
  for (auto [index, first] : llvm::enumerate(result.values)) {
    std::optional<unsigned> &slot = assignment.emplace_back();
    bool isFixed = !isInside(first, flow.op);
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
      Value value =
          canFail(exit) && !isTensor(first)
              ? exit.outcome.values[index]
              : createPlaceholder(builder, flow.op->getLoc(), first.getType());
      extend(exit, value);
    }
  }

  added.push_back(zero.getType());
  for (Exit &exit : exits) {
    selectOnFailure(exit, assignment, zero);
    extend(exit, canFail(exit) ? exit.outcome.status : zero);
  }
  ValueRange received = addSlots(added);
  result.status = received.back();
  for (auto [slot, value] : llvm::zip_equal(assignment, result.values))
    if (slot)
      value = received[*slot];
  return result;
}
