// The in-place decisions for ops that extract and insert slices.

#include "WritePlanner.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

static constexpr StringLiteral overlapReason =
    "the slice may overlap the place that it goes to";

/// Whether `view` is a part of `whole` that `slice` of it does not touch.
bool WritePlanner::liesOutside(const View &view, Operation *slice,
                               Value whole) {
  auto own = view.origin.getDefiningOp<tensor::ExtractSliceOp>();
  return own && getView(own.getSource()).origin == getView(whole).origin &&
         areDisjointSlices(own, slice);
}

/// Whether `view` is the result of `extraction`, but for reshapes.
bool WritePlanner::isReshaped(const View &view, Operation *extraction) {
  Operation *op = view.origin.getDefiningOp();
  while (isReshape(op))
    op = getView(op->getOperand(0)).origin.getDefiningOp();
  return op && op == extraction;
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

/// Notes the values that keep `write` out of `buffer`, if nothing else does
/// and they are cheaper to copy than the written tensor.
void WritePlanner::findObstacles(OpOperand &write, Buffer *buffer,
                                 unsigned openSlices,
                                 function_ref<bool(Value)> isInTheWay) {
  View view = getView(write.get());
  auto type = cast<TensorType>(write.get().getType());
  // A slice of dynamic size may be far smaller than it looks.
  if (!type.hasStaticShape() && type != view.buffer->origin.getType())
    return;
  SetVector<Value> live;
  if (!semantics.getAccess(write).reads || view.isUndefined ||
      collectLiveValues(buffer, live) != openSlices)
    return;
  live.remove_if([&](Value value) {
    return getView(value).buffer == buffer && !isInTheWay(value);
  });
  double elements = 0;
  for (Value value : live)
    elements += estimateElements(value);
  if (elements < estimateElements(write.get()))
    for (Value value : live)
      plan.obstacles.insert({value,
                             {"the tensor that the slice lies in is updated",
                              write.getOwner()->getLoc()}});
}

void WritePlanner::visitInsertion(Operation *op, Insertion insertion) {
  auto [source, dest] = insertion;
  View part = getView(source->get()), whole = getView(dest->get());
  Operation *extraction = slicePairs.lookup(op);
  bool isParallel = op->getNumResults() == 0;
  bool overlaps = part.buffer == whole.buffer;
  if (extraction)
    closeSlice(extraction);

  if (extraction && overlaps && part.origin == extraction->getResult(0)) {
    plan.finishedInsertions.push_back(op);
  } else {
    Uses uses = getUses(op);
    std::optional<Note> conflict;
    if (!isParallel)
      conflict = findConflict(*dest, uses, [](OpOperand &) { return true; });

    if (conflict) {
      detour(*dest, *conflict, semantics.getAccess(*dest).reads);
      whole = makeView(op->getResult(0));
    } else if (overlaps ? !liesOutside(part, op, dest->get()) &&
                              !isReshaped(part, extraction)
                        : llvm::is_contained(part.buffer->pins, whole.buffer)) {
      detour(*source, {overlapReason});
    }
    // Parallel insertions take effect together, but are made one by one.
    auto isOverwritten = [&](Buffer *buffer) {
      return insertedInto.contains(buffer);
    };
    if (isParallel && (isOverwritten(part.buffer) ||
                       llvm::any_of(part.buffer->pins, isOverwritten)))
      detour(*source, {"another insertion may overwrite the slice first"});
    if (isParallel)
      insertedInto.insert(whole.buffer);
  }
  whole.isUndefined = false;
  if (!isParallel)
    define(op->getResult(0), whole);
}

/// If nothing else sees the tensor, a write to one of its slices has to mind
/// only the users of that slice.
void WritePlanner::split(const Partition &partition) {
  Value whole = partition.extractions.front().op->getOperand(0);
  View view = getView(whole);
  if (!view.buffer->isWritable() ||
      view.buffer->users != 1 + countOpenSlices(view) ||
      !diesAt(whole, partition.insertions.front().op))
    return;
  for (auto [op, lead] : llvm::concat<const Partition::Member>(
           partition.extractions, partition.insertions)) {
    parts[op] = {&partition, view.buffer, lead};
    slicePairs.erase(op);
  }

  for (auto [op, lead] : partition.extractions) {
    Value result = op->getResult(0);
    if (!lead || lead == op) {
      View part = splitPart(result, view, /*isWritable=*/lead);
      part.slice = lead ? lead : part.slice;
      setView(result, part);
      continue;
    }
    // It must find the slice as it was.
    setView(result, getView(lead->getResult(0)));
    hold(getView(result).buffer, op);
    heldUntil[op].push_back(getView(result).buffer);
  }
}

void WritePlanner::extractPart(Operation *op, const Part &part) {
  define(op->getResult(0), getView(op->getResult(0)));
  if (part.lead == op)
    openSlice(op);
}

void WritePlanner::insertPart(Operation *op, Insertion insertion,
                              const Part &part) {
  Value source = insertion.source->get();
  View from = getView(source), whole = getView(insertion.dest->get());
  Buffer *place = part.lead ? getView(part.lead->getResult(0)).buffer : nullptr;
  bool overlaps = from.buffer == place;

  if (whole.buffer != part.whole) {
    // An earlier insertion has moved on to a copy.
    visitInsertion(op, insertion);
  } else {
    bool diesHere = overlaps && diesAt(source, op);
    if (overlaps && from.origin == part.lead->getResult(0)) {
      plan.finishedInsertions.push_back(op);
    } else if (place && place->users != 1U + diesHere) {
      auto isDone = [&](Value value) { return diesHere && value == source; };
      findObstacles(*insertion.dest, place, /*openSlices=*/1,
                    std::not_fn(isDone));
      detour(*insertion.dest, explainUsers(place, op, isDone),
             semantics.getAccess(*insertion.dest).reads);
      whole = makeView(op->getResult(0));
    } else if (overlaps && !isReshaped(from, part.lead)) {
      detour(*insertion.source, {overlapReason});
    }
    whole.isUndefined = false;
    define(op->getResult(0), whole);
  }

  if (place) {
    place->readOnlyReason = "the slice has been inserted into a tensor";
    closeSlice(part.lead);
  }
  if (op == part.partition->insertions.back().op)
    for (const Partition::Member &extraction : part.partition->extractions)
      if (Buffer *buffer = getView(extraction.op->getResult(0)).buffer;
          buffer != part.whole)
        mergePart(buffer, part.whole);
}
