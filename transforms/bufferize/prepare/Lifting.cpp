// Structured control flow lets buffers be shared, reused and freed where blocks
// would each have to own theirs.

#include "Steps.h"

#include "braid/dialect/Ops.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Placeholders.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Lifting takes more than linear time, and may nest as deep as this.
static constexpr unsigned maxBlocks = 128;

namespace {
struct Lifting : ControlFlowToSCFTransformation {
  /// A token or a task value is counted, so it must not be poison.
  Value getUndefValue(Location loc, OpBuilder &builder, Type type) override {
    return isa<TokenType, ValueType, async::TokenType, async::ValueType>(type)
               ? createPlaceholder(builder, loc, type)
               : ControlFlowToSCFTransformation::getUndefValue(loc, builder,
                                                               type);
  }
};
} // namespace

static bool crossesBlocks(Value value) {
  Block *home = value.getParentBlock();
  return (isa<BlockArgument>(value) && !home->isEntryBlock()) ||
         llvm::any_of(value.getUsers(), [&](Operation *user) {
           return !home->findAncestorOpInBlock(*user);
         });
}

static bool mayNeedFree(Value value) {
  Operation *op = value.getDefiningOp();
  return holdsBuffer(value) &&
         (isMemRefSource(op) || isa<CallOpInterface>(op)) &&
         llvm::none_of(value.getUsers(), llvm::IsaPred<memref::DeallocOp>);
}

static bool isWorthLifting(Region &region, const Contents &contents) {
  bool passesTensor = false, passesMemRef = false, passesStream = false;
  bool isFunction = isa<FunctionOpInterface>(region.getParentOp());
  bool needsFree = !isFunction && contents.hasMemRefs, loopHasTensor = false;
  SmallPtrSet<Block *, 4> looping = findBlocksInLoops(region.front());
  auto visit = [&](ValueRange values) {
    for (Value value : values) {
      passesStream |=
          isa<gpu::AsyncTokenType>(value.getType()) && crossesBlocks(value);
      if ((!holdsTensor(value) && !holdsBuffer(value)) || !crossesBlocks(value))
        continue;
      Operation *op = value.getDefiningOp();
      passesMemRef |= holdsBuffer(value);
      // Constants and arguments last as long as any block.
      passesTensor |=
          holdsTensor(value) &&
          (op ? !op->hasTrait<OpTrait::ConstantLike>()
              : !value.getParentBlock()->isEntryBlock() || !isFunction);
    }
  };
  for (Block &block : region) {
    visit(block.getArguments());
    // What a nested region yields may come from around it.
    if (!isFunction && block.mightHaveTerminator() &&
        !block.getNumSuccessors()) {
      passesTensor |= llvm::any_of(block.back().getOperands(), isTensor);
      passesMemRef |= llvm::any_of(block.back().getOperands(), holdsBuffer);
    }
    for (Operation &op : block)
      visit(op.getResults());
    block.walk([&](Operation *op) {
      needsFree |= llvm::any_of(op->getResults(), mayNeedFree);
      loopHasTensor |=
          looping.contains(&block) && llvm::any_of(op->getResults(), isTensor);
    });
  }
  // Lifting needs values that nothing reads, and a GPU token has none.
  return !passesStream &&
         (passesTensor || loopHasTensor || (passesMemRef && needsFree));
}

/// A value is a valid affine symbol at the top of a function, but not in the
/// regions that lifting would move it to.
static bool needsAffineScope(Operation *op) {
  if (auto hidden = dyn_cast<HiddenOp>(op))
    return hidden.getOpName().starts_with("affine.");
  if (!isa_and_present<affine::AffineDialect>(op->getDialect()) ||
      isa<affine::AffineApplyOp, affine::AffineMaxOp, affine::AffineMinOp,
          affine::AffineYieldOp>(op))
    return false;
  return llvm::any_of(op->getOperands(), [](Value value) {
    return value.getType().isIndex() && !affine::isAffineInductionVar(value);
  });
}

/// Upstream lowers an `scf.index_switch` through 32 bits.
static bool isWideSwitch(Operation *op) {
  auto choice = dyn_cast<cf::SwitchOp>(op);
  return choice && choice.getFlag().getType().getWidth() > 32;
}

static bool canLift(Region &region) {
  Operation *firstExit = nullptr;
  llvm::df_iterator_default_set<Block *> reachesExit;
  for (Block &block : region) {
    if (!block.mightHaveTerminator())
      return false;
    Operation *terminator = &block.back();
    if (terminator->getNumSuccessors()) {
      auto branch = dyn_cast<cf::CondBranchOp>(terminator);
      if (!isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(terminator) ||
          (branch && branch.getBranchWeights()) || isWideSwitch(terminator) ||
          !terminator->getDiscardableAttrDictionary().empty())
        return false;
      continue;
    }
    firstExit = firstExit ? firstExit : terminator;
    if (terminator->getName() != firstExit->getName() ||
        terminator->getOperandTypes() != firstExit->getOperandTypes() ||
        terminator->getAttrDictionary() != firstExit->getAttrDictionary())
      return false;
    for (Block *before : llvm::inverse_depth_first_ext(&block, reachesExit))
      (void)before;
  }
  auto isAffine = [](Operation *op) {
    return WalkResult(failure(needsAffineScope(op)));
  };
  return reachesExit.size() == region.getBlocks().size() &&
         !region.walk(isAffine).wasInterrupted();
}

void bufferize::liftBranches(Region &region, const Contents &contents) {
  if (!llvm::hasNItemsOrLess(region, maxBlocks) ||
      !isWorthLifting(region, contents))
    return;
  IRRewriter rewriter(region.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  if (region.hasOneBlock() || !canLift(region))
    return;
  // Otherwise a loop would keep each old tensor beside the new one, in case it
  // ends and the blocks after it want that.
  SmallPtrSet<Block *, 4> looping = findBlocksInLoops(region.front());
  (void)passTensorsAsArguments(region, [&](Value value) {
    return isTensor(value) && looping.contains(value.getParentBlock());
  });
  Lifting lifting;
  DominanceInfo dominance;
  [[maybe_unused]] FailureOr<bool> lifted =
      transformCFGToSCF(region, lifting, dominance);
  assert(succeeded(lifted) && "canLift checks the preconditions");
}
