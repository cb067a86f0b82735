#include "Normalize.h"

#include "Concat.h"
#include "Packing.h"
#include "Scalars.h"
#include "Steps.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// In a branch, the buffer that was not picked is known to be free.
static void turnIntoBranch(arith::SelectOp select) {
  auto yield = [](Value value) {
    return [=](OpBuilder &builder, Location loc) {
      scf::YieldOp::create(builder, loc, value);
    };
  };
  OpBuilder builder(select);
  auto branch = scf::IfOp::create(
      builder, select.getLoc(), select.getCondition(),
      yield(select.getTrueValue()), yield(select.getFalseValue()));
  branch->setDiscardableAttrs(select->getDiscardableAttrDictionary());
  select->replaceAllUsesWith(branch);
  select.erase();
}

/// Poison may be any tensor, so it is the smallest.
static void turnIntoEmpty(ub::PoisonOp poison) {
  OpBuilder builder(poison);
  Location loc = poison.getLoc();
  auto type = cast<TensorType>(poison.getType());
  RankedTensorType ranked =
      type.clone(type.hasRank() ? type.getShape() : ArrayRef<int64_t>());
  SmallVector<Value> sizes;
  if (!ranked.hasStaticShape())
    sizes.assign(
        ranked.getNumDynamicDims(),
        arith::ConstantOp::create(builder, loc, builder.getIndexAttr(0)));
  Value empty = tensor::EmptyOp::create(builder, loc, ranked, sizes);
  poison.replaceAllUsesWith(
      builder.createOrFold<tensor::CastOp>(loc, type, empty));
  poison.erase();
}

template <typename OpTy, typename... Args>
static void replaceBy(Operation *op, Args... arguments) {
  OpBuilder builder(op);
  Operation *replacement =
      OpTy::create(builder, op->getLoc(), op->getResultTypes(), arguments...);
  replacement->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(replacement);
  op->erase();
}

static bool changesOnlySign(Operation *op) {
  auto bitcast = dyn_cast<tensor::BitcastOp>(op);
  return bitcast && bitcast.getType().getElementType().isInteger() &&
         bitcast.getSource().getType().getElementType().isInteger() &&
         bitcast.getSource().getType().clone(
             bitcast.getType().getElementType()) == bitcast.getType();
}

/// To a tensor, zero times a dynamic size is dynamic. To a memref it is zero.
static void hideZeroSizes(tensor::CollapseShapeOp collapse) {
  RankedTensorType type = collapse.getSrcType();
  if (!llvm::is_contained(type.getShape(), 0))
    return;
  SmallVector<int64_t> shape(type.getShape());
  for (auto [group, size] : llvm::zip_equal(collapse.getReassociationIndices(),
                                            collapse.getType().getShape()))
    for (int64_t dim : group)
      if (ShapedType::isDynamic(size) && shape[dim] == 0)
        shape[dim] = ShapedType::kDynamic;
  OpBuilder builder(collapse);
  if (type.getShape() != ArrayRef(shape))
    collapse.getSrcMutable().set(tensor::CastOp::create(
        builder, collapse.getLoc(), type.clone(shape), collapse.getSrc()));
}

/// A window that is not contiguous has to be copied to be collapsed. If the
/// copy is made in the open, it can then be updated in place.
static void copyIfStrided(tensor::CollapseShapeOp collapse) {
  auto slice = collapse.getSrc().getDefiningOp<tensor::ExtractSliceOp>();
  if (slice && !memref::CollapseShapeOp::isGuaranteedCollapsible(
                   memref::SubViewOp::inferRankReducedResultType(
                       slice.getType().getShape(),
                       MemRefType::get(slice.getSourceType().getShape(),
                                       slice.getType().getElementType()),
                       slice.getMixedOffsets(), slice.getMixedSizes(),
                       slice.getMixedStrides()),
                   collapse.getReassociationIndices()))
    wrapUse<CopyOp>(collapse.getSrcMutable(), {Reason::Layout});
}

/// The region of a mask has no room for a copy of the destination.
static void unwrapMaskedWrite(vector::MaskOp mask) {
  if (auto write =
          dyn_cast_or_null<vector::TransferWriteOp>(mask.getMaskableOp())) {
    write->moveBefore(mask);
    Value lanes = mask.getMask();
    OpBuilder builder(write);
    if (write.getMask())
      lanes =
          arith::AndIOp::create(builder, mask.getLoc(), lanes, write.getMask());
    write.getMaskMutable().assign(lanes);
  }
  if (!mask.isEmpty())
    return;
  mask->replaceAllUsesWith(mask.getMaskBlock()->getTerminator()->getOperands());
  mask.erase();
}

/// A result that is awaited only in a branch, as after a check, has to be
/// awaited on the other path too, to be freed. Waiting where the paths meet
/// costs no more, and lets the task borrow its buffers.
static void awaitAfterLastUse(TaskOpInterface task) {
  Block *block = task->getBlock();
  Operation *last = nullptr;
  for (Value result :
       llvm::make_filter_range(task.getTaskResults(), holdsTensor)) {
    for (Operation *user : result.getUsers()) {
      Operation *sibling = block->findAncestorOpInBlock(*user);
      if (!isa<AwaitOpInterface>(user) || !sibling || sibling == user ||
          user->getParentOfType<TaskOpInterface>() !=
              task->getParentOfType<TaskOpInterface>())
        return;
      if (!last || last->isBeforeInBlock(sibling))
        last = sibling;
    }
  }
  if (!last || last->hasTrait<OpTrait::IsTerminator>())
    return;
  OpBuilder builder(block, std::next(last->getIterator()));
  task.createAwait(builder, task.getLoc(), task.getTaskToken());
}

/// A result has to be awaited to be freed. The callee may be waiting for the
/// rest of the block.
static void awaitUnusedResults(async::CallOp call) {
  OpBuilder builder = OpBuilder::atBlockTerminator(call->getBlock());
  for (Value result : call.getResults())
    if (holdsTensor(result) && result.use_empty())
      async::AwaitOp::create(builder, call.getLoc(), result);
}

bool bufferize::hasNormalForm(Operation *op) {
  return isa<linalg::PackOp, linalg::UnPackOp, ml_program::GlobalLoadConstOp,
             ub::PoisonOp>(op) ||
         changesOnlySign(op);
}

void bufferize::normalize(Operation *function) {
  IRRewriter rewriter(function);
  DenseSet<Operation *> makesTensors;
  SmallVector<TaskOpInterface> tasks;
  walkAhead(function, [&](Operation *op) {
    if (op == function)
      return;
    if (makesTensors.contains(op) && op->getNumRegions() == 1 &&
        isa<linalg::LinalgOp, scf::ParallelOp, tensor::GenerateOp,
            tensor::PadOp>(op))
      scalarizeBody(op);
    // A call may work in buffers of its caller's.
    if (makesTensors.erase(op) || llvm::any_of(op->getResults(), holdsTensor) ||
        isa<CallOpInterface>(op)) {
      makesTensors.insert(op->getParentOp());
      // Buffers may have to come out of the branch, on either path.
      if (isa<RegionBranchOpInterface>(op) && op->getNumRegions() == 2 &&
          op->getRegion(0).hasOneBlock() && op->getRegion(1).empty() &&
          !isa<LoopLikeOpInterface>(op)) {
        rewriter.createBlock(&op->getRegion(1));
        rewriter.clone(*op->getRegion(0).front().getTerminator());
      }
    }

    if (auto select = dyn_cast<arith::SelectOp>(op)) {
      if (holdsTensor(select) && !holdsTensor(select.getCondition()))
        turnIntoBranch(select);
    } else if (auto poison = dyn_cast<ub::PoisonOp>(op)) {
      if (isTensor(poison))
        turnIntoEmpty(poison);
    } else if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      if (llvm::any_of(op->getResults(), isTensor))
        turnIntoGeneric(pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      if (llvm::any_of(op->getResults(), isTensor))
        turnIntoGeneric(unpack);
    } else if (auto load = dyn_cast<ml_program::GlobalLoadConstOp>(op)) {
      if (isTensor(load))
        replaceBy<ml_program::GlobalLoadOp>(load, load.getGlobalAttr());
    } else if (changesOnlySign(op)) {
      replaceBy<UnrealizedConversionCastOp>(op, op->getOperands());
    } else if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
      copyIfStrided(collapse);
      hideZeroSizes(collapse);
    } else if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
      turnIntoInsertions(concat);
    } else if (auto mask = dyn_cast<vector::MaskOp>(op)) {
      if (llvm::any_of(mask.getResults(), holdsTensor))
        unwrapMaskedWrite(mask);
    } else if (auto task = dyn_cast<TaskOpInterface>(op)) {
      if (llvm::any_of(task.getTaskResults(), holdsTensor))
        tasks.push_back(dropUnusedTaskResults(rewriter, task));
    } else if (auto call = dyn_cast<async::CallOp>(op)) {
      if (op->getBlock()->mightHaveTerminator())
        awaitUnusedResults(call);
    } else if (isa<bufferization::DeallocTensorOp>(op)) {
      op->erase();
    }
  });

  Completion completion;
  llvm::erase_if(
      tasks, [&](TaskOpInterface task) { return completion.findEnd(task); });
  llvm::for_each(tasks, awaitAfterLastUse);
}
