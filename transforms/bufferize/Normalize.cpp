#include "Prepare.h"

#include "Markers.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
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
static void turnIntoEmpty(ub::PoisonOp poison, RankedTensorType type) {
  OpBuilder builder(poison);
  SmallVector<Value> sizes;
  if (!type.hasStaticShape())
    sizes.assign(type.getNumDynamicDims(),
                 arith::ConstantOp::create(builder, poison.getLoc(),
                                           builder.getIndexAttr(0)));
  poison->replaceAllUsesWith(
      tensor::EmptyOp::create(builder, poison.getLoc(), type, sizes));
  poison.erase();
}

/// The operands can then be computed where they go.
static void turnIntoInsertions(tensor::ConcatOp concat) {
  OpBuilder builder(concat);
  FailureOr<SmallVector<Value>> whole = concat.decomposeOperation(builder);
  if (failed(whole))
    return;
  concat->replaceAllUsesWith(*whole);
  concat.erase();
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

void bufferize::normalizeControlFlow(Operation *function) {
  IRRewriter rewriter(function);
  DenseSet<Operation *> makesTensors;
  SmallVector<TaskOpInterface> tasks;
  walkAhead(function, [&](Operation *op) {
    if (op == function)
      return;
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
      if (auto type = dyn_cast<RankedTensorType>(poison.getType()))
        turnIntoEmpty(poison, type);
    } else if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
      turnIntoInsertions(concat);
    } else if (auto mask = dyn_cast<vector::MaskOp>(op)) {
      if (llvm::any_of(mask.getResults(), holdsTensor))
        unwrapMaskedWrite(mask);
    } else if (auto task = dyn_cast<TaskOpInterface>(op)) {
      if (llvm::any_of(task.getTaskResults(), holdsTensor))
        tasks.push_back(dropUnusedTaskResults(rewriter, task));
    } else if (isa<bufferization::DeallocTensorOp>(op)) {
      op->erase();
    }
  });

  TaskEnds ends;
  llvm::erase_if(tasks,
                 [&](TaskOpInterface task) { return ends.lookup(task); });
  llvm::for_each(tasks, awaitAfterLastUse);
}
