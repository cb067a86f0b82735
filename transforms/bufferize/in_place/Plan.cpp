#include "Plan.h"

#include "braid/transforms/bufferize/analysis/Printing.h"
#include "braid/transforms/bufferize/analysis/Semantics.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static SmallVector<Value> without(ValueRange values, const BitVector &erased) {
  SmallVector<Value> kept;
  for (auto [index, value] : llvm::enumerate(values))
    if (!erased[index])
      kept.push_back(value);
  return kept;
}

/// Widens `erased`, whose bits stand for the last elements of a list, to
/// `size`.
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
  Operation *replacement =
      braid::withResultTypes(op, TypeRange(ValueRange(kept)));
  for (auto [from, to] : llvm::zip_equal(kept, replacement->getResults()))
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
static void applyOutOfPlace(OpOperand &operand,
                            InPlacePlan::OutOfPlace decision) {
  OpBuilder builder = getBuilderBefore(operand.getOwner());
  Value value = decision.isCopy ? getFillValue(operand, builder) : nullptr;
  if (decision.isCopy && !value)
    return wrapUse<CopyOp>(operand, decision.note);
  wrapUse<FreshOp>(operand, decision.note);
  if (value)
    operand.set(linalg::FillOp::create(builder, operand.getOwner()->getLoc(),
                                       value, operand.get())
                    .getResult(0));
}

bool InPlacePlan::applyEarlyCopies() const {
  // A copy of a slice could take a write that is meant for the slice itself.
  if (hasForcedWrite)
    return false;
  for (auto [extraction, insertion, note] : lateCopies) {
    applyOutOfPlace(extraction->getOpOperand(0), {/*isCopy=*/true, note});
    insertion->setOperand(1, extraction->getOperand(0));
  }
  for (auto [slice, note] : obstacles)
    wrapDefinition<CopyOp>(slice, note);
  return !lateCopies.empty() || !obstacles.empty();
}

void bufferize::reportOutOfPlace(OpOperand &operand, Note note) {
  InFlightDiagnostic error =
      operand.getOwner()->emitOpError("must write operand #");
  error << operand.getOperandNumber() << " in place, but "
        << describe(note.reason);
  if (note.use && note.use != operand.getOwner()->getLoc())
    error.attachNote(Location(note.use)) << "see here";
}

void InPlacePlan::print(raw_ostream &out, AsmState &names) const {
  for (auto [operand, decision] : outOfPlace) {
    if (decision.isCancelled)
      continue;
    printOp(operand->getOwner(), out << "  ", names);
    operand->get().printAsOperand(
        out << (decision.isCopy ? " copies " : " replaces "), names);
    out << ": " << describe(decision.note.reason) << '\n';
  }
  for (Forward forward : forwards) {
    forward.from.printAsOperand(out << "  ", names);
    Value value = forward.operand ? forward.operand->get() : forward.value;
    value.printAsOperand(out << " is always ", names);
    out << '\n';
  }
  for (Operation *op : finishedInsertions) {
    printOp(op, out << "  ", names);
    out << " has nothing to move\n";
  }
  for (auto [value, note] : obstacles) {
    value.printAsOperand(out << "  ", names);
    out << " is better copied\n";
  }
}

LogicalResult InPlacePlan::apply() const {
  for (auto [operand, note] : refusals)
    reportOutOfPlace(*operand, note);
  if (!refusals.empty())
    return failure();
  for (auto [operand, decision] : outOfPlace)
    if (!decision.isCancelled)
      applyOutOfPlace(*operand, decision);

  // Inner ops come first, so the value of a forward may itself be forwarded
  // later, or have been already.
  DenseMap<Value, Value> forwarded(forwards.size());
  SetVector<Operation *> owners;
  for (Forward forward : forwards) {
    owners.insert(bufferization::getOwnerOfValue(forward.from));
    Value value = forward.operand ? forward.operand->get() : forward.value;
    while (Value next = forwarded.lookup(value))
      value = next;
    forwarded[forward.from] = value;
    forward.from.replaceAllUsesWith(value);
  }

  for (Operation *op : finishedInsertions) {
    if (op->getNumResults())
      op->getResult(0).replaceAllUsesWith(op->getOperand(1));
    op->erase();
  }

  SmallVector<ControlFlow> flows;
  for (Operation *op : owners)
    if (std::optional<ControlFlow> flow = matchGenericControlFlow(op))
      flows.push_back(*flow);
  for (ControlFlow flow : flows)
    eraseForwardedSlots(flow, forwarded);
  for (GiveOp give : needlessGives) {
    give.replaceAllUsesWith(give.getSource());
    give.erase();
  }
  return success();
}
