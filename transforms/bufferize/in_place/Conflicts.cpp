// The rule for writes in place.

#include "WritePlanner.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "braid-bufferize"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

WritePlanner::Uses WritePlanner::getUses(Operation *op) {
  Uses uses;
  for (OpOperand &operand : op->getOpOperands()) {
    if (!semantics.getAccess(operand).touches)
      continue;
    Buffer *buffer = getView(operand.get()).buffer;
    uses[buffer].push_back(&operand);
    // With more, the operand counts as an unknown user of them.
    if (buffer->bases.size() <= maxSearched)
      for (Buffer *base : buffer->bases)
        uses[base].push_back(&operand);
  }
  return uses;
}

WritePlanner::Verdict WritePlanner::check(OpOperand &write, Claim claim,
                                          Uses &uses, Harmless isHarmless) {
  Operation *op = write.getOwner();
  View view = getView(write.get());
  Buffer *buffer = view.buffer;
  if (!buffer->isWritable())
    return {Note{*buffer->whyReadOnly, view.origin.getLoc()}};
  buffer->isWritten = true;
  auto diesHere = [&](Value value) {
    return diesAt(value, op) && !lifetimes.isCapturedBy(value, op);
  };
  ArrayRef<OpOperand *> operands = uses[buffer];
  if (buffer->users == 1 && operands.size() == 1 && diesHere(write.get()))
    return {};

  const Subset *written = claim == Claim::Written
                              ? subsets.getAccessed(view.subset, write)
                              : nullptr;
  Verdict verdict;
  SetVector<Value> inTheWay;
  llvm::SmallDenseSet<Value> dying;
  // Later operands are undecided, so a conflict among many shows at once.
  for (OpOperand *use : llvm::reverse(operands)) {
    View other = getView(use->get());
    if (other.buffer == buffer && diesHere(use->get()))
      dying.insert(use->get());
    if (use == &write || isOutOfPlace(*use) || (isHarmless && isHarmless(*use)))
      continue;
    if (written && other.buffer == buffer && operands.size() <= maxSearched &&
        areDisjoint(subsets.getAccessed(other.subset, *use), written)) {
      verdict.isPartial = true;
      continue;
    }
    verdict.conflict = Note{Reason::OtherOperand};
    if (operands.size() > maxSearched)
      return verdict;
    inTheWay.insert(use->get());
  }
  if (!verdict.conflict && buffer->users == dying.size())
    return verdict;

  SetVector<Value> live;
  if (collectLiveValues(buffer, live)) {
    Value named = findLiveValue(buffer, diesHere);
    return {verdict.conflict.value_or(explain(named, buffer, op))};
  }
  for (Value value : live) {
    View other = getView(value);
    if (diesHere(value) && other.buffer->bases.size() <= maxSearched)
      continue;
    verdict.isPartial = true;
    if (written && other.buffer == buffer &&
        !demand.isNeededAfter(op, written, value, other.subset, getHome(value)))
      continue;
    if (!verdict.conflict)
      verdict.conflict =
          explain(other.buffer == buffer ? value : Value(), buffer, op);
    inTheWay.insert(value);
  }
  if (verdict.conflict)
    noteObstacles(write, inTheWay.getArrayRef());
  return verdict;
}

/// Says why `live`, or else another user of `buffer`, keeps `op` from writing.
Note WritePlanner::explain(Value live, Buffer *buffer, Operation *op) {
  if (!live)
    return {Reason::BufferInUse,
            (buffer->holder ? buffer->holder : op)->getLoc()};
  Operation *user = lifetimes.getLastUser(live, getHome(live));
  if (user == op)
    return {Reason::NextIteration, live.getLoc()};
  return {Reason::StillNeeded, user ? user->getLoc() : live.getLoc()};
}

/// A dynamic size counts as large, but a slice is no larger than its source.
/// Without a rank the result is NaN, so that any comparison fails.
static double estimateElements(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type)
    return std::numeric_limits<double>::quiet_NaN();
  ArrayRef<int64_t> sizes = type.getShape(), limits = sizes;
  if (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>()) {
    sizes = slice.getStaticSizes();
    limits = slice.getSourceType().getShape();
  }
  double elements = 1;
  for (auto [size, limit] : llvm::zip_equal(sizes, limits)) {
    int64_t known = ShapedType::isDynamic(size) ? limit : size;
    elements *=
        ShapedType::isDynamic(known) ? 0x1p16 : static_cast<double>(known);
  }
  return elements;
}

/// Notes the values that keep `write` out of its buffer, if they are cheaper to
/// copy than the written tensor.
void WritePlanner::noteObstacles(OpOperand &write, ArrayRef<Value> inTheWay) {
  View view = getView(write.get());
  auto type = cast<TensorType>(write.get().getType());
  // A slice of dynamic size may be far smaller than it looks.
  if ((!type.hasStaticShape() && type != view.buffer->origin.getType()) ||
      !semantics.getAccess(write).reads || view.isUndefined)
    return;
  double elements = 0;
  for (Value value : inTheWay)
    elements += estimateElements(value);
  if (elements < estimateElements(write.get()))
    for (Value value : inTheWay)
      plan.obstacles.insert(
          {value, {Reason::SliceOverwritten, write.getOwner()->getLoc()}});
}

void WritePlanner::moveOut(OpOperand &operand, Note note, bool needsContents) {
  LLVM_DEBUG(llvm::dbgs() << "operand #" << operand.getOperandNumber() << " at "
                          << operand.getOwner()->getLoc()
                          << " is out of place: " << describe(note.reason)
                          << '\n');
  plan.outOfPlace[&operand] = {
      needsContents && !getView(operand.get()).isUndefined, note};
}

/// Makes `operand` the only way to see its buffer from here on.
void WritePlanner::consume(OpOperand &operand, Uses &uses,
                           Harmless isHarmless) {
  if (Verdict verdict = check(operand, Claim::WholeBuffer, uses, isHarmless);
      verdict.conflict)
    moveOut(operand, *verdict.conflict);
}
