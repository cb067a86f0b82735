#include "Prepare.h"

#include "Markers.h"
#include "braid/dialect/TaskEditing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

//===----------------------------------------------------------------------===//
// Verification
//===----------------------------------------------------------------------===//

static LogicalResult verifyType(Operation *op, Type type) {
  Type payload = getPayload(type);
  if (auto tensor = dyn_cast<TensorType>(payload)) {
    auto ranked = dyn_cast<RankedTensorType>(tensor);
    if (ranked && ranked.getEncoding())
      return op->emitOpError("cannot be bufferized: ")
             << type << " has an encoding; lower or remove it first";
    if (!BaseMemRefType::isValidElementType(tensor.getElementType()))
      return op->emitOpError("cannot be bufferized: no memref holds ")
             << tensor.getElementType();
    return success();
  }
  auto isTensor = [](TensorType) { return WalkResult::interrupt(); };
  if (payload != type && payload.walk(isTensor).wasInterrupted())
    return op->emitOpError("cannot be bufferized: ")
           << type << " holds a tensor inside another type";
  return success();
}

/// An asynchronous function still reads its arguments after the call.
static bool returnsBeforeItEnds(FunctionOpInterface function) {
  return function->getName().getStringRef() == "async.func";
}

static bool canBufferize(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return !returnsBeforeItEnds(function);
  if (!op->getParentOfType<FunctionOpInterface>())
    return false;
  if (getOwnModel(op))
    return llvm::all_of(op->getRegions(), [&](Region &region) {
      return region.getBlocks().size() < 2 || !passesTensorsThroughRegions(op);
    });
  // The parent of a terminator answers for it.
  return isa<scf::ExecuteRegionOp, AwaitOpInterface, BranchOpInterface,
             CallOpInterface, TaskOpInterface>(op) ||
         ControlFlow::match(op) ||
         (op->hasTrait<OpTrait::IsTerminator>() && !op->getNumSuccessors() &&
          (!isa<FunctionOpInterface>(op->getParentOp()) ||
           op->hasTrait<OpTrait::ReturnLike>()));
}

LogicalResult bufferize::verifyBufferizable(Operation *module) {
  bool isValid = true;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    SmallVector<Value> defined(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(defined, block.getArguments());
    for (Value value : defined)
      if (failed(verifyType(op, value.getType()))) {
        isValid = false;
        return WalkResult::skip();
      }
    bool hasTensors = llvm::any_of(op->getOperands(), holdsTensor) ||
                      llvm::any_of(defined, holdsTensor) ||
                      passesTensorsThroughRegions(op);
    if (!hasTensors || canBufferize(op))
      return WalkResult::advance();

    isValid = false;
    InFlightDiagnostic error = op->emitOpError("cannot be bufferized: ");
    if (isa<FunctionOpInterface>(op))
      error << "it would use its tensors after it returns; use a function that "
               "starts a task instead";
    else if (!op->getParentOfType<FunctionOpInterface>())
      error << "it has tensors but is in no function";
    else if (getOwnModel(op))
      error << "tensors pass through a region of several blocks";
    else
      error << "it has tensors but no BufferizableOpInterface; register a "
               "model for it, or lower it first";
    return WalkResult::skip();
  });
  return success(isValid);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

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

void bufferize::normalizeControlFlow(Operation *function) {
  IRRewriter rewriter(function);
  DenseSet<Operation *> makesTensors;
  function->walk([&](Operation *op) {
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
    } else if (auto task = dyn_cast<TaskOpInterface>(op)) {
      if (llvm::any_of(task.getTaskResults(), holdsTensor))
        dropUnusedTaskResults(rewriter, task);
    } else if (isa<bufferization::DeallocTensorOp>(op)) {
      op->erase();
    }
  });
}

//===----------------------------------------------------------------------===//
// Destinations
//===----------------------------------------------------------------------===//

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

/// If the slice turns out to be in use, the write gets a new buffer after all.
static void writeIntoSlices(Operation *function, const Semantics &semantics) {
  SmallVector<tensor::InsertSliceOp> inserts;
  function->walk([&](tensor::InsertSliceOp op) { inserts.push_back(op); });
  if (inserts.empty())
    return;
  DenseMap<Operation *, unsigned> positions;
  function->walk(
      [&](Operation *op) { positions.try_emplace(op, positions.size()); });

  for (tensor::InsertSliceOp insert : inserts) {
    OpOperand *first = findFirstWrite(insert, semantics);
    if (!first)
      continue;
    Operation *writer = first->getOwner();
    auto isEarlier = [&](Value value) {
      return positions.lookup(value.getDefiningOp()) < positions.at(writer);
    };
    auto empty = insert.getDest().getDefiningOp<tensor::EmptyOp>();
    if (!llvm::all_of(insert->getOperands().drop_front(2), isEarlier) ||
        !(empty ? llvm::all_of(empty->getOperands(), isEarlier)
                : isEarlier(insert.getDest())))
      continue;

    OpBuilder builder(writer);
    if (empty)
      insert.getDestMutable().set(builder.clone(*empty)->getResult(0));
    first->set(tensor::ExtractSliceOp::create(
        builder, insert.getLoc(), insert.getSourceType(), insert.getDest(),
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides()));
  }
}

/// Undoes CSE and hoisting of empty tensors, so that a buffer's life begins at
/// its first write.
static void sinkEmptyTensors(Operation *function) {
  DenseMap<Operation *, Operation *> pairs = findSlicePairs(function);
  SmallVector<tensor::EmptyOp> empties;
  function->walk([&](tensor::EmptyOp op) { empties.push_back(op); });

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
      OpBuilder builder(
          insertion && !user->getNumResults() ? user->getParentOp() : user);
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

void bufferize::chooseDestinations(Operation *function,
                                   const Semantics &semantics) {
  writeIntoSlices(function, semantics);
  sinkEmptyTensors(function);
  function->walk([&](Block *block) {
    for (Value argument : block->getArguments())
      detachOverwrites(argument, semantics);
    for (Operation &op : *block)
      for (Value result : op.getResults())
        detachOverwrites(result, semantics);
  });
}
