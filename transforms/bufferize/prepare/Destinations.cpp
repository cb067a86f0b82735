#include "Steps.h"

#include "Padding.h"
#include "SlicePairs.h"
#include "Tiles.h"
#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// A slice of an empty tensor that does not go back needs no more than its own
/// size. Returns the empty tensors that stand for such slices.
static SmallVector<tensor::EmptyOp>
shrinkToSlices(tensor::EmptyOp empty,
               const DenseMap<Operation *, Operation *> &pairs) {
  SmallVector<tensor::EmptyOp> parts;
  for (Operation *user : llvm::to_vector(empty->getUsers())) {
    auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
    if (!slice || pairs.contains(slice))
      continue;
    OpBuilder builder(slice);
    parts.push_back(tensor::EmptyOp::create(builder, slice.getLoc(),
                                            slice.getType(), slice.getSizes()));
    slice.replaceAllUsesWith(parts.back().getResult());
    slice.erase();
  }
  return parts;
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
      // The region of a mask admits no other op.
      Operation *parent = user->getParentOp();
      OpBuilder builder =
          getBuilderBefore(isa<vector::MaskOp>(parent) ? parent : user);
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

/// Adds those of `claims` in `block` that come first on some path through it.
static void findFirstClaims(Block &block, ArrayRef<Operation *> claims,
                            SmallPtrSetImpl<Operation *> &firsts) {
  Operation *first = nullptr;
  for (Operation *claim : claims)
    if (Operation *outer = block.findAncestorOpInBlock(*claim);
        outer && (!first || outer->isBeforeInBlock(first)))
      first = outer;
  if (!first)
    return;
  firsts.insert(first);
  std::optional<ControlFlow> flow = matchGenericControlFlow(first);
  if (!flow || flow->isLoop())
    return;
  SmallVector<Operation *> inner = llvm::filter_to_vector(
      claims, [&](Operation *claim) { return first->isProperAncestor(claim); });
  for (Region &region : first->getRegions())
    findFirstClaims(region.front(), inner, firsts);
}

/// A write that ignores the old contents need not keep them alive beyond an
/// earlier use that could have their buffer.
static void detachOverwrites(Value value, const Semantics &semantics,
                             const DenseMap<Operation *, Operation *> &pairs) {
  if (!isa<RankedTensorType>(value.getType()) || value.hasOneUse())
    return;
  SmallVector<OpOperand *> overwrites;
  SmallVector<Operation *> claims;
  for (OpOperand &use : value.getUses()) {
    Access access = semantics.getAccess(use);
    Operation *user = use.getOwner();
    if (!access.writes && !user->hasTrait<OpTrait::IsTerminator>() &&
        !isa<LoopLikeOpInterface>(user))
      continue;
    claims.push_back(user);
    if (access.writes && !access.reads && !access.mustBeInPlace &&
        !matchInsertion(user))
      overwrites.push_back(&use);
  }
  if (claims.size() < 2 || overwrites.empty())
    return;
  SmallPtrSet<Operation *, 4> firsts;
  findFirstClaims(*value.getParentBlock(), claims, firsts);
  llvm::erase_if(overwrites, [&](OpOperand *use) {
    return firsts.contains(use->getOwner());
  });
  if (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>())
    if (Operation *insertion = pairs.lookup(slice))
      llvm::erase(overwrites, findReturningUse(value, insertion));
  for (OpOperand *use : overwrites)
    wrapUse<FreshOp>(*use, {Reason::DestinationInUse});
}

void bufferize::chooseDestinations(Operation *function,
                                   const Semantics &semantics) {
  SmallVector<tensor::EmptyOp> empties;
  SmallVector<tensor::PadOp> pads;
  bool movesTensors = false;
  walkAhead(function, [&](Operation *op) {
    movesTensors |= matchInsertion(op) ||
                    isa<bufferization::MaterializeInDestinationOp>(op);
    if (auto empty = dyn_cast<tensor::EmptyOp>(op))
      empties.push_back(empty);
    else if (auto pad = dyn_cast<tensor::PadOp>(op))
      pads.push_back(pad);
  });
  movesTensors |= turnPadsIntoInsertions(pads, empties);

  DenseMap<Operation *, Operation *> pairs;
  if (movesTensors) {
    sinkExtractions(function);
    pairs = findSlicePairs(function);
  }
  for (size_t i = 0; i < empties.size(); ++i)
    llvm::append_range(empties, shrinkToSlices(empties[i], pairs));
  if (movesTensors) {
    computeInDestinations(function, semantics);
    pairs = findSlicePairs(function);
  }
  sinkEmptyTensors(empties, pairs);

  walkAhead(function, [&](Operation *op) {
    for (Value result : op->getResults())
      detachOverwrites(result, semantics, pairs);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          detachOverwrites(argument, semantics, pairs);
  });
}
