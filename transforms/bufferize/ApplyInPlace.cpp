#include "InPlace.h"

#include "Slices.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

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
  Operation *twin = braid::withResultTypes(op, TypeRange(ValueRange(kept)));
  for (auto [from, to] : llvm::zip_equal(kept, twin->getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
}

/// The one value that all elements of `operand` have, or null.
static Value getFillValue(OpOperand &operand, OpBuilder &builder) {
  if (auto fill = operand.get().getDefiningOp<linalg::FillOp>())
    return fill.value();
  if (auto op = operand.get().getDefiningOp<tensor::SplatOp>())
    return op.getInput();
  SplatElementsAttr splat;
  if (!matchPattern(operand.get(), m_Constant(&splat)) ||
      !splat.getElementType().isSignlessIntOrIndexOrFloat())
    return nullptr;
  return arith::ConstantOp::create(builder, operand.get().getLoc(),
                                   splat.getSplatValue<TypedAttr>());
}

/// Filling anew is cheaper than copying, as it reads nothing.
static void applyDetour(OpOperand &operand, InPlacePlan::Detour detour) {
  OpBuilder builder(operand.getOwner());
  Value value =
      detour.kind == Marker::Copy && !operand.getOwner()
                                          ->getParentOp()
                                          ->hasTrait<OpTrait::IsTerminator>()
          ? getFillValue(operand, builder)
          : nullptr;
  markUse(operand, value ? Marker::Fresh : detour.kind, detour.note);
  if (value)
    operand.set(linalg::FillOp::create(builder, operand.getOwner()->getLoc(),
                                       value, operand.get())
                    .getResult(0));
}

void braid::bufferize::applyInPlacePlan(const InPlacePlan &plan) {
  for (auto [operand, detour] : plan.detours)
    if (detour.kind != Marker::None)
      applyDetour(*operand, detour);

  // Inner ops come first, so the value of a forward may itself be forwarded
  // later, or have been already.
  DenseMap<Value, Value> forwarded(plan.forwards.size());
  SetVector<Operation *> owners;
  for (InPlacePlan::Forward forward : plan.forwards) {
    owners.insert(bufferization::getOwnerOfValue(forward.from));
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

  SmallVector<ControlFlow> flows;
  for (Operation *op : owners)
    if (std::optional<ControlFlow> flow = matchOwnControlFlow(op))
      flows.push_back(*flow);
  for (ControlFlow flow : flows)
    eraseForwardedSlots(flow, forwarded);
}
