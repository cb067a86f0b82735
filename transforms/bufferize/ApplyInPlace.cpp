#include "InPlace.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

static SmallVector<Value> without(ValueRange values, const BitVector &erased) {
  SmallVector<Value> kept;
  for (auto [index, value] : llvm::enumerate(values))
    if (!erased[index])
      kept.push_back(value);
  return kept;
}

/// Erases the bits of `erased`, which stand for the last elements of a list.
static BitVector alignToEnd(const BitVector &erased, unsigned size) {
  BitVector aligned(size);
  for (unsigned index : erased.set_bits())
    aligned.set(size - erased.size() + index);
  return aligned;
}

static void eraseForwardedSlots(ControlFlow flow,
                                const DenseMap<Value, Value> &forwarded) {
  auto select = [&](ValueRange values) {
    BitVector selected;
    for (Value value : values)
      selected.push_back(forwarded.contains(value));
    return selected;
  };
  auto eraseOperands = [](Block &block, const BitVector &erased) {
    Operation *terminator = block.getTerminator();
    terminator->eraseOperands(alignToEnd(erased, terminator->getNumOperands()));
  };

  Operation *op = flow.op;
  BitVector results = select(op->getResults());
  if (flow.isLoop()) {
    BitVector slots = select(flow.getHead());
    Block &first = flow.getBlock(0);
    if (slots.any()) {
      flow.setEntry(without(op->getOperands().take_back(slots.size()), slots));
      first.eraseArguments(alignToEnd(slots, first.getNumArguments()));
      eraseOperands(op->getRegions().back().front(), slots);
    }
  }
  if (results.none())
    return;
  if (flow.kind == ControlFlow::While) {
    eraseOperands(flow.getBlock(0), results);
    flow.getBlock(1).eraseArguments(results);
  } else if (flow.kind == ControlFlow::Branch) {
    for (Region &region : op->getRegions())
      eraseOperands(region.front(), results);
  }

  SmallVector<Value> kept = without(op->getResults(), results);
  Operation *twin = withResultTypes(op, TypeRange(ValueRange(kept)));
  for (auto [from, to] : llvm::zip_equal(kept, twin->getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
}

void braid::bufferize::applyInPlacePlan(Operation *function,
                                        const InPlacePlan &plan) {
  for (auto [operand, detour] : plan.detours)
    if (detour.kind != Marker::None)
      markUse(*operand, detour.kind, detour.note);

  // Inner ops come first, so the value of a forward may itself be forwarded
  // later, or have been already.
  DenseMap<Value, Value> forwarded;
  for (InPlacePlan::Forward forward : plan.forwards) {
    Value value = forward.operand ? forward.operand->get() : forward.value;
    while (Value next = forwarded.lookup(value))
      value = next;
    forwarded[forward.from] = value;
    forward.from.replaceAllUsesWith(value);
  }

  for (Operation *op : plan.finishedInsertions) {
    if (op->getNumResults())
      op->getResult(0).replaceAllUsesWith(matchInsertion(op)->dest->get());
    op->erase();
  }

  if (forwarded.empty())
    return;
  SmallVector<ControlFlow> flows;
  function->walk([&](Operation *op) {
    if (std::optional<ControlFlow> flow = matchOwnControlFlow(op))
      flows.push_back(*flow);
  });
  for (ControlFlow flow : flows)
    eraseForwardedSlots(flow, forwarded);
}
