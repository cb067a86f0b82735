#include "Prepare.h"

#include "Markers.h"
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

/// Follows the source of `insert` back through updates to the write that began
/// it in an empty tensor.
static OpOperand *findFirstWrite(tensor::InsertSliceOp insert,
                                 const Semantics &semantics) {
  Value value = insert.getSource();
  while (value.hasOneUse()) {
    auto writer = value.getDefiningOp<DestinationStyleOpInterface>();
    if (!writer || writer->getBlock() != insert->getBlock())
      return nullptr;
    OpOperand *dest = writer.getTiedOpOperand(cast<OpResult>(value));
    value = dest->get();
    if (value.getDefiningOp<tensor::EmptyOp>())
      return semantics.getAccess(*dest).reads ? nullptr : dest;
  }
  return nullptr;
}

/// Returns whether `value` is defined before `user`, after moving there the
/// arithmetic that computes it, up to `depth` ops deep.
static bool hoist(Value value, Operation *user,
                  DenseMap<Operation *, unsigned> &positions, unsigned depth) {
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
static Value findSameSlice(Operation *reader, tensor::InsertSliceOp insert) {
  for (Value operand : reader->getOperands())
    if (auto slice = operand.getDefiningOp<tensor::ExtractSliceOp>();
        slice && slice->getBlock() == insert->getBlock() &&
        slice.getSource() == insert.getDest() &&
        slice.getType() == insert.getSourceType() &&
        slice.isSameAs(insert, isEqualConstantIntOrValue))
      return slice;
  return nullptr;
}

/// If the slice turns out to be in use, the write gets a new buffer after all.
static void writeIntoSlices(Operation *function, const Semantics &semantics,
                            SmallVectorImpl<tensor::EmptyOp> &empties) {
  SmallVector<tensor::InsertSliceOp> inserts;
  DenseMap<Operation *, unsigned> positions;
  walkAhead(function, [&](Operation *op) {
    positions.try_emplace(op, positions.size());
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
      inserts.push_back(insert);
  });

  for (tensor::InsertSliceOp insert : inserts) {
    OpOperand *first = findFirstWrite(insert, semantics);
    if (!first)
      continue;
    Operation *writer = first->getOwner();
    auto comesFirst = [&](Value value) {
      return hoist(value, writer, positions, maxHoistedDepth);
    };
    auto empty = insert.getDest().getDefiningOp<tensor::EmptyOp>();
    if (!(empty ? llvm::all_of(empty->getOperands(), comesFirst)
                : comesFirst(insert.getDest())) ||
        !llvm::all_of(insert->getOperands().drop_front(2), comesFirst))
      continue;

    if (Value slice = findSameSlice(writer, insert)) {
      first->set(slice);
      continue;
    }
    OpBuilder builder(writer);
    if (empty)
      insert.getDestMutable().set(
          empties.emplace_back(cast<tensor::EmptyOp>(builder.clone(*empty))));
    first->set(tensor::ExtractSliceOp::create(
        builder, insert.getLoc(), insert.getSourceType(), insert.getDest(),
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
    writeIntoSlices(function.op, semantics, empties);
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
