#include "Prepare.h"

#include "Markers.h"
#include "Partitions.h"
#include "Slices.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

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

/// Follows the source of `insert` back through updates to the write that began
/// it in an empty tensor.
static OpOperand *findFirstWrite(tensor::InsertSliceOp insert,
                                 const Semantics &semantics,
                                 const Positions &positions) {
  for (OpOperand *use = &insert.getSourceMutable();
       isLastUse(*use, semantics, positions);) {
    auto writer = use->get().getDefiningOp<DestinationStyleOpInterface>();
    if (!writer || writer->getBlock() != insert->getBlock())
      return nullptr;
    use = writer.getTiedOpOperand(cast<OpResult>(use->get()));
    if (use->get().getDefiningOp<tensor::EmptyOp>())
      return semantics.getAccess(*use).reads ? nullptr : use;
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
                           tensor::InsertSliceOp insert) {
  for (Value operand : reader->getOperands())
    if (auto slice = operand.getDefiningOp<tensor::ExtractSliceOp>();
        slice && slice->getBlock() == insert->getBlock() &&
        slice.getSource() == whole && isInverse(slice, insert))
      return slice;
  return nullptr;
}

/// If the slice turns out to be in use, the write gets a new buffer after all.
static void writeIntoSlices(Operation *function, const Semantics &semantics) {
  SmallVector<tensor::InsertSliceOp> inserts;
  Positions positions;
  walkAhead(function, [&](Operation *op) {
    positions.try_emplace(op, positions.size());
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
      inserts.push_back(insert);
  });

  // The empty tensors that serve one chain, and precede its writes so far.
  DenseSet<Operation *> ownEmpties;
  for (tensor::InsertSliceOp insert : inserts) {
    OpOperand *first = findFirstWrite(insert, semantics, positions);
    if (!first)
      continue;
    Operation *writer = first->getOwner();
    auto comesFirst = [&](Value value) {
      return hoist(value, writer, positions, maxHoistedDepth);
    };
    // Earlier insertions of other slices may still be to come.
    OpOperand *whole = &findChainStart(insert).getDestMutable();
    if (comesFirst(insert.getDest()) &&
        !findSameSlice(writer, whole->get(), insert))
      whole = &insert.getDestMutable();
    auto empty = whole->get().getDefiningOp<tensor::EmptyOp>();
    if (!(empty ? llvm::all_of(empty->getOperands(), comesFirst)
                : comesFirst(whole->get())) ||
        !llvm::all_of(insert->getOperands().drop_front(2), comesFirst))
      continue;

    if (Value slice = findSameSlice(writer, whole->get(), insert)) {
      first->set(slice);
      continue;
    }
    OpBuilder builder(writer);
    if (empty && !(ownEmpties.contains(empty) && comesFirst(empty))) {
      Operation *own = empty;
      if (ownEmpties.contains(empty))
        own->moveBefore(writer);
      else
        own = builder.clone(*empty);
      ownEmpties.insert(own);
      positions[own] = positions.at(writer) - 1;
      whole->set(own->getResult(0));
    }
    first->set(tensor::ExtractSliceOp::create(
        builder, insert.getLoc(), insert.getSourceType(), whole->get(),
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides()));
  }
}

/// Undoes CSE and hoisting of empty tensors, so that a buffer's life begins at
/// its first write.
static void sinkEmptyTensors(ArrayRef<tensor::EmptyOp> empties,
                             const DenseMap<Operation *, Operation *> &pairs) {
  for (tensor::EmptyOp empty : empties) {
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(empty->getUses()))) {
      Operation *user = use->getOwner(), *partner = pairs.lookup(user);
      std::optional<Insertion> insertion = matchInsertion(user);
      if (partner && insertion && use == insertion->dest)
        continue;
      if (auto dim = dyn_cast<tensor::DimOp>(user)) {
        std::optional<int64_t> index = dim.getConstantIndex();
        if (index && *index >= 0 && *index < empty.getType().getRank()) {
          OpBuilder builder(dim);
          dim.replaceAllUsesWith(getValueOrCreateConstantIndexOp(
              builder, dim.getLoc(), empty.getMixedSizes()[*index]));
          dim.erase();
          continue;
        }
      }
      // These regions admit no other ops.
      Operation *parent = user->getParentOp();
      OpBuilder builder(isa<vector::MaskOp>(parent) ||
                                (insertion && !user->getNumResults())
                            ? parent
                            : user);
      use->set(builder.clone(*empty)->getResult(0));
      if (partner && !insertion)
        matchInsertion(partner)->dest->set(use->get());
    }
    if (empty->use_empty())
      empty.erase();
  }
}

/// A write that ignores the old contents need not compete for their buffer
/// with a use that keeps them.
static void detachOverwrites(Value value, const Semantics &semantics) {
  if (!isa<RankedTensorType>(value.getType()) || value.hasOneUse())
    return;
  SmallVector<OpOperand *> overwrites;
  unsigned claims = 0;
  for (OpOperand &use : value.getUses()) {
    Access access = semantics.getAccess(use);
    Operation *user = use.getOwner();
    claims += access.writes || user->hasTrait<OpTrait::IsTerminator>() ||
              isa<LoopLikeOpInterface>(user);
    if (access.writes && !access.reads && !access.mustBeInPlace &&
        !matchInsertion(user))
      overwrites.push_back(&use);
  }
  if (claims > 1)
    for (OpOperand *use : overwrites)
      markUse(*use, Marker::Fresh, {"its destination has another use"});
}

void bufferize::chooseDestinations(Function &function,
                                   const Semantics &semantics) {
  SmallVector<tensor::EmptyOp> empties;
  walkAhead(function.op, [&](Operation *op) {
    function.hasInsertions |= matchInsertion(op).has_value();
    if (auto empty = dyn_cast<tensor::EmptyOp>(op))
      empties.push_back(empty);
  });
  DenseMap<Operation *, Operation *> pairs;
  if (function.hasInsertions) {
    sinkExtractions(function.op);
    writeIntoSlices(function.op, semantics);
    pairs = findSlicePairs(function.op);
  }
  sinkEmptyTensors(empties, pairs);
  walkAhead(function.op, [&](Operation *op) {
    for (Value result : op->getResults())
      detachOverwrites(result, semantics);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          detachOverwrites(argument, semantics);
  });
}
