// Ownership in a region of several blocks that could not be lifted.

#include "Steps.h"

#include "braid/transforms/support/Editing.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

LogicalResult
bufferize::passTensorsAsArguments(Region &region,
                                  function_ref<bool(Value)> isPassed) {
  // Liveness keeps sets, whose order differs from run to run.
  DenseMap<Value, unsigned> order;
  for (Block &block : region) {
    auto add = [&](ValueRange values) {
      for (Value value : values)
        // A constant lasts as long as the program.
        if (isPassed(value) && !matchPattern(value, m_Constant()))
          order.try_emplace(value, order.size());
    };
    if (!block.isEntryBlock())
      add(block.getArguments());
    for (Operation &op : block)
      add(op.getResults());
  }
  if (order.empty())
    return success();

  Liveness liveness(region.getParentOp());
  DenseMap<Block *, DenseMap<Value, Value>> names;
  for (Block &block : llvm::drop_begin(region)) {
    SmallVector<Value> needed;
    for (Value value : liveness.getLiveIn(&block))
      if (order.contains(value))
        needed.push_back(value);
    if (needed.empty())
      continue;
    llvm::sort(needed, [&](Value a, Value b) { return order[a] < order[b]; });
    for (Value value : needed)
      names[&block][value] = block.addArgument(value.getType(), value.getLoc());
    for (BlockOperand &edge : block.getUses()) {
      auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
      if (!branch)
        return edge.getOwner()->emitOpError(
            "cannot be bufferized: tensors live across it, but it has no "
            "BranchOpInterface");
      branch.getSuccessorOperands(edge.getOperandNumber()).append(needed);
    }
  }
  for (Block &block : region)
    replaceUsesIn(block, names[&block]);
  return success();
}

/// Gives every successor the same tensors, through a block of its own that
/// passes on those that the old successor wants.
static void giveToAllSuccessors(BranchOpInterface branch) {
  SetVector<Value> tensors;
  tensors.insert_range(
      llvm::make_filter_range(branch->getOperands(), holdsTensor));
  if (tensors.empty())
    return;
  Location loc = branch.getLoc();
  OpBuilder builder(branch);
  SmallVector<Value> given = llvm::map_to_vector(tensors, [&](Value value) {
    return wrap<GiveOp>(builder, loc, value, {Reason::BlockArgument});
  });

  for (BlockOperand &edge : branch->getBlockOperands()) {
    Block *middle = splitEdge(edge);
    DenseMap<Value, Value> names;
    for (Value value : tensors)
      names[value] = middle->addArgument(value.getType(), loc);
    replaceUsesIn(*middle, names);
    branch.getSuccessorOperands(edge.getOperandNumber()).append(given);
    giveTensors(middle->getTerminator()->getOpOperands(),
                Reason::BlockArgument);
  }
}

static LogicalResult markHandoversIn(Region &region) {
  IRRewriter rewriter(region.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  if (failed(passTensorsAsArguments(region, holdsTensor)))
    return failure();

  for (Block *block : llvm::to_vector(llvm::make_pointer_range(region))) {
    auto branch = dyn_cast<BranchOpInterface>(block->getTerminator());
    if (branch && branch->getNumSuccessors() > 1)
      giveToAllSuccessors(branch);
    else if (branch)
      giveTensors(branch->getOpOperands(), Reason::BlockArgument);
  }
  for (Block &block : llvm::drop_begin(region))
    takeTensors(block.getArguments());
  return success();
}

LogicalResult bufferize::markBlockHandovers(Operation *function) {
  auto visit = [](Region *region) {
    return WalkResult(llvm::hasNItemsOrMore(*region, 2)
                          ? markHandoversIn(*region)
                          : success());
  };
  return failure(function->walk(visit).wasInterrupted());
}
