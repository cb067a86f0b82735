#include "Tiles.h"

#include "Markers.h"
#include "Partitions.h"
#include "Slices.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static constexpr StringLiteral emptyName = "braid.empty";

/// Enough for the index arithmetic that people write.
static constexpr unsigned maxHoistedDepth = 8;
/// The most uses of a value that is computed in the slice that it goes to.
static constexpr unsigned maxUses = 16;

/// The order of the ops of a function, inner ones first.
using Positions = DenseMap<Operation *, unsigned>;

/// Whether the other uses of the value of `last` only read it, and no later.
static bool isLastUse(OpOperand &last, const Semantics &semantics,
                      const Positions &positions) {
  auto isDone = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return &use == &last ||
           (positions.lookup(user) <= positions.at(last.getOwner()) &&
            !user->hasTrait<OpTrait::IsTerminator>() &&
            !matchOwnControlFlow(user) && !semantics.getAccess(use).writes &&
            !semantics.getAliases(use).getNumAliases());
  };
  auto uses = last.get().getUses();
  return llvm::hasNItemsOrLess(uses, maxUses) && llvm::all_of(uses, isDone);
}

OpOperand *bufferize::getUpdatedOperand(Value value) {
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return nullptr;
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(result.getOwner()))
    return writer.getTiedOpOperand(result);
  std::optional<ControlFlow> loop = matchOwnControlFlow(result.getOwner());
  if (!loop || loop->kind != ControlFlow::For)
    return nullptr;
  unsigned slot = result.getResultNumber();
  Value carried = loop->getBackEdge()[slot].get();
  while (carried != loop->getHead()[slot]) {
    OpOperand *operand = carried.getParentBlock() == &loop->getBlock(0)
                             ? getUpdatedOperand(carried)
                             : nullptr;
    if (!operand)
      return nullptr;
    carried = operand->get();
  }
  return &loop->getEntry()[slot];
}

/// Follows `source` back through updates in `block` to the write that began it
/// in an empty tensor.
static OpOperand *findFirstWrite(OpOperand *source, Block *block,
                                 const Semantics &semantics,
                                 const Positions &positions) {
  for (OpOperand *use = source; isLastUse(*use, semantics, positions);) {
    use = getUpdatedOperand(use->get());
    if (!use || use->getOwner()->getBlock() != block)
      return nullptr;
    // An insertion may have tiles of its own in that tensor.
    if (use->get().getDefiningOp<tensor::EmptyOp>())
      return matchInsertion(use->getOwner()) ? nullptr : use;
  }
  return nullptr;
}

/// Returns whether `value` is defined before `user`, after moving there the
/// arithmetic that computes it, up to `depth` ops deep.
static bool hoist(Value value, Operation *user, Positions &positions,
                  unsigned depth) {
  Operation *op = value.getDefiningOp();
  unsigned position = positions.at(user);
  if (positions.lookup(op) < position)
    return true;
  if (!depth || op->getBlock() != user->getBlock() || op->getNumRegions() ||
      holdsTensor(value) || !isPure(op) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return hoist(operand, user, positions, depth - 1);
      }))
    return false;
  op->moveBefore(user);
  positions[op] = position - 1;
  return true;
}

/// An elementwise op can write over the very slice that it reads.
static Value findSameSlice(Operation *reader, Value whole,
                           Operation *insertion) {
  if (isa<LoopLikeOpInterface>(reader))
    return nullptr;
  for (Value operand : reader->getOperands())
    if (auto slice = operand.getDefiningOp<tensor::ExtractSliceOp>();
        slice && slice->getBlock() == reader->getBlock() &&
        slice.getSource() == whole && isInverse(slice, insertion))
      return slice;
  return nullptr;
}

void bufferize::writeIntoSlices(Operation *function,
                                const Semantics &semantics) {
  SmallVector<OffsetSizeAndStrideOpInterface> insertions;
  Positions positions;
  walkAhead(function, [&](Operation *op) {
    positions.try_emplace(op, positions.size());
    if (matchInsertion(op))
      insertions.push_back(cast<OffsetSizeAndStrideOpInterface>(op));
  });

  // The empty tensors that serve one chain, and precede its writes so far.
  DenseSet<Operation *> ownEmpties;
  for (OffsetSizeAndStrideOpInterface op : insertions) {
    auto [source, whole] = *matchInsertion(op);
    OpOperand *first =
        findFirstWrite(source, getInsertionBlock(op), semantics, positions);
    if (!first)
      continue;
    Operation *writer = first->getOwner();
    auto comesFirst = [&](Value value) {
      return hoist(value, writer, positions, maxHoistedDepth);
    };
    // Earlier insertions of other slices may still be to come.
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(*op))
      if (OpOperand *start = &findChainStart(insert).getDestMutable();
          !comesFirst(whole->get()) || findSameSlice(writer, start->get(), op))
        whole = start;
    auto empty = whole->get().getDefiningOp<tensor::EmptyOp>();
    if (!(empty ? llvm::all_of(empty->getOperands(), comesFirst)
                : comesFirst(whole->get())) ||
        !llvm::all_of(op->getOperands().drop_front(2), comesFirst))
      continue;

    if (Value slice = findSameSlice(writer, whole->get(), op)) {
      first->set(slice);
      continue;
    }
    OpBuilder builder(writer);
    if (empty && !ownEmpties.contains(empty)) {
      Operation *own = builder.clone(*empty);
      ownEmpties.insert(own);
      positions[own] = positions.at(writer) - 1;
      whole->set(own->getResult(0));
    } else if (empty && !comesFirst(empty)) {
      empty->moveBefore(writer);
      positions[empty] = positions.at(writer) - 1;
    }
    auto slice = tensor::ExtractSliceOp::create(
        builder, op.getLoc(), cast<RankedTensorType>(source->get().getType()),
        whole->get(), op.getMixedOffsets(), op.getMixedSizes(),
        op.getMixedStrides());
    slice->setDiscardableAttr(emptyName, builder.getUnitAttr());
    first->set(slice);
  }
}

bool bufferize::standsForEmpty(Operation *op) {
  return isa<tensor::ExtractSliceOp>(op) && op->getDiscardableAttr(emptyName);
}
