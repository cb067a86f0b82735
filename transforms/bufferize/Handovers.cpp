#include "Markers.h"
#include "Prepare.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// A constant lasts as long as the program.
static bool isConstant(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->hasTrait<OpTrait::ConstantLike>();
}

static void give(Edge operands, StringRef reason) {
  for (OpOperand &operand : operands)
    if (holdsTensor(operand.get()))
      markUse(operand, Marker::Give, {reason});
}

static void take(ValueRange values) {
  for (Value value : values)
    if (holdsTensor(value))
      markDefinition(value, Marker::Take);
}

static void replaceUsesIn(Block &block, const DenseMap<Value, Value> &names) {
  block.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (Value name = names.lookup(operand.get()))
        operand.set(name);
  });
}

//===----------------------------------------------------------------------===//
// Regions of several blocks
//===----------------------------------------------------------------------===//

/// Makes each block receive as arguments the tensors that it needs from others.
static LogicalResult passTensorsAsArguments(Region &region) {
  // Liveness keeps sets, whose order differs from run to run.
  DenseMap<Value, unsigned> order;
  for (Block &block : region) {
    auto add = [&](ValueRange values) {
      for (Value value : values)
        if (holdsTensor(value) && !isConstant(value))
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
static void giveToAllSuccessors(BranchOpInterface branch, StringRef reason) {
  SetVector<Value> tensors;
  for (Value operand : branch->getOperands())
    if (holdsTensor(operand))
      tensors.insert(operand);
  if (tensors.empty())
    return;
  Location loc = branch.getLoc();
  OpBuilder builder(branch);
  SmallVector<Value> given = llvm::map_to_vector(tensors, [&](Value value) {
    return mark(builder, loc, value, Marker::Give, {reason});
  });

  for (BlockOperand &edge : branch->getBlockOperands()) {
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getOperandNumber());
    Block *successor = edge.get();
    Block *step = builder.createBlock(branch->getParentRegion(),
                                      branch->getParentRegion()->end());
    unsigned produced = operands.getProducedOperandCount();
    SmallVector<Value> passed;
    for (Value argument : successor->getArguments().take_front(produced))
      passed.push_back(step->addArgument(argument.getType(), loc));
    IRMapping names;
    for (Value value : tensors)
      names.map(value, step->addArgument(value.getType(), loc));
    for (Value value : operands.getForwardedOperands())
      passed.push_back(names.lookupOrDefault(value));
    cf::BranchOp::create(builder, loc, successor, passed);
    operands.getMutableForwardedOperands().assign(given);
    edge.set(step);
  }
}

static LogicalResult markBlockHandovers(Region &region) {
  IRRewriter rewriter(region.getContext());
  (void)eraseUnreachableBlocks(rewriter, region);
  if (failed(passTensorsAsArguments(region)))
    return failure();

  StringRef reason = "each block owns the tensors that it receives";
  // The blocks that this adds come last, and are visited too.
  for (Block &block : region) {
    auto branch = dyn_cast<BranchOpInterface>(block.getTerminator());
    if (branch && branch->getNumSuccessors() > 1)
      giveToAllSuccessors(branch, reason);
    else if (branch)
      give(branch->getOpOperands(), reason);
  }
  for (Block &block : llvm::drop_begin(region))
    take(block.getArguments());
  return success();
}

//===----------------------------------------------------------------------===//
// Tasks
//===----------------------------------------------------------------------===//

/// Nothing can be lent to a task that may outlive its block.
static void markDetachedTask(TaskOpInterface task) {
  StringRef reason = "the task is not awaited in the block that starts it, or "
                     "a check comes before the await";
  Block &body = task.getTaskBody();
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(task->getRegion(0), captures);
  captures.remove_if(
      [](Value value) { return !holdsTensor(value) || isConstant(value); });

  OpBuilder outside(task);
  DenseMap<Value, Value> names;
  for (Value value : captures)
    names[value] = mark(outside, task.getLoc(), value, Marker::Give, {reason});
  replaceUsesIn(body, names);
  for (Value value : captures) {
    OpBuilder inside = OpBuilder::atBlockBegin(&body);
    Value taken = mark(inside, task.getLoc(), names[value], Marker::Take);
    names[value].replaceAllUsesExcept(taken, taken.getDefiningOp());
  }

  give(task.getTaskOperands(), reason);
  take(body.getArguments());
  give(body.getTerminator()->getOpOperands(), reason);
  take(task.getTaskResults());
}

/// The buffer in a task value has no name until it is awaited, so control flow
/// cannot lend it.
static void markCarriedTaskValues(Operation *op) {
  SetVector<OpOperand *> sources;
  SetVector<Value> targets;
  forEachFlow(op, [&](OpOperand &from, Value to) {
    if (isTaskValue(to) && holdsTensor(to)) {
      sources.insert(&from);
      targets.insert(to);
    }
  });
  for (OpOperand *source : sources)
    give(*source, "a task value that is passed on owns its buffer");
  take(targets.getArrayRef());
}

//===----------------------------------------------------------------------===//
// The whole function
//===----------------------------------------------------------------------===//

/// Whether the memory behind a tensor that `op` exposes may change afterwards.
static bool exposesMutableMemory(Operation *op, const Semantics &semantics,
                                 MemRefWriters &writers) {
  auto toTensor = dyn_cast<bufferization::ToTensorOp>(op);
  if (!toTensor)
    return op->getNumResults() == 1 && holdsTensor(op->getResult(0)) &&
           !semantics.isWritable(op->getResult(0)) && !isMemoryEffectFree(op);
  // `writable` asks that updates of the tensor reach the memref.
  return !toTensor.getRestrict() ||
         (!toTensor.getWritable() && writers.mayChangeAfter(toTensor));
}

/// Returns nothing unless `op` leaves a region that gives its results away.
static StringRef whyExitGives(Operation *op, const Function &function) {
  if (!op->hasTrait<OpTrait::ReturnLike>())
    return {};
  Operation *parent = op->getParentOp();
  if (parent == function.op && !function.isInternal)
    return "the caller owns each result";
  if (isa<scf::ExecuteRegionOp>(parent) && !parent->getRegion(0).hasOneBlock())
    return "a region of several blocks owns its results";
  return {};
}

namespace {
/// The places in a function where a buffer may change hands, inner ones first.
struct Candidates {
  Candidates(Function &function, const Semantics &semantics) {
    MemRefWriters writers;
    walkAhead(function.op, [&](Operation *op) {
      for (Region &region : op->getRegions())
        if (llvm::hasNItemsOrMore(region, 2))
          graphs.push_back(&region);
      if (op == function.op)
        return;
      if (op->getNumRegions() || isa<CallOpInterface>(op) ||
          !whyExitGives(op, function).empty())
        ops.push_back(op);
      if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op))
        toBuffers.push_back(toBuffer);
      if (exposesMutableMemory(op, semantics, writers))
        snapshots.push_back(op);
    });
  }

  SmallVector<Region *> graphs;
  SmallVector<Operation *> ops, snapshots;
  SmallVector<bufferization::ToBufferOp> toBuffers;
};
} // namespace

LogicalResult bufferize::markHandovers(Function &function,
                                       const Semantics &semantics,
                                       KeptMemRefs &kept) {
  Candidates found(function, semantics);
  for (Region *region : found.graphs)
    if (failed(markBlockHandovers(*region)))
      return failure();
  // Unreachable blocks are gone now.
  if (!found.graphs.empty())
    found = Candidates(function, semantics);

  for (bufferization::ToBufferOp op : found.toBuffers)
    if (kept.contains(op))
      markDefinition(op, Marker::Give, {"the program keeps this memref"});
  for (Operation *op : found.snapshots)
    markDefinition(op->getResult(0), Marker::Copy,
                   {"the memory behind the tensor may change"});

  TaskEnds taskEnds;
  for (Operation *op : found.ops) {
    if (auto task = dyn_cast<TaskOpInterface>(op)) {
      if (!taskEnds.lookup(op))
        markDetachedTask(task);
    } else if (matchOwnControlFlow(op)) {
      markCarriedTaskValues(op);
    } else if (isa<CallOpInterface, scf::ExecuteRegionOp>(op)) {
      if (!semantics.functions.getInternalCallee(op))
        take(op->getResults());
    } else if (StringRef reason = whyExitGives(op, function); !reason.empty()) {
      give(op->getOpOperands(), reason);
    }
  }
  return success();
}
