#include "Prepare.h"

#include "Markers.h"
#include "Slices.h"
#include "Tiles.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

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

/// Returns the use of `slice` whose updates end in `insertion`, if any.
static OpOperand *findReturningUse(Value slice, Operation *insertion) {
  OpOperand *use = matchInsertion(insertion)->source;
  while (use && use->get() != slice)
    use = use->get().hasOneUse() ? getUpdatedOperand(use->get()) : nullptr;
  return use;
}

/// A write that ignores the old contents need not compete for their buffer
/// with a use that keeps them.
static void detachOverwrites(Value value, const Semantics &semantics,
                             const DenseMap<Operation *, Operation *> &pairs) {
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
  if (claims < 2)
    return;
  if (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>())
    if (Operation *insertion = pairs.lookup(slice))
      llvm::erase(overwrites, findReturningUse(value, insertion));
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
      detachOverwrites(result, semantics, pairs);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          detachOverwrites(argument, semantics, pairs);
  });
}
