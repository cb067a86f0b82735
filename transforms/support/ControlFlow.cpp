#include "braid/transforms/support/ControlFlow.h"

#include "braid/dialect/Ops.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Async/IR/AsyncTypes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::braid;

static bool yields(Block &block, TypeRange types) {
  Operation *terminator = block.getTerminator();
  return terminator->hasTrait<OpTrait::ReturnLike>() &&
         terminator->getOperandTypes() == types;
}

/// `isParent` is gone in MLIR 23.
static bool leavesOp(RegionSuccessor successor) {
  return !successor.getSuccessor();
}

static bool isBranch(RegionBranchOpInterface op) {
  SmallVector<RegionSuccessor> successors;
  op.getSuccessorRegions(RegionBranchPoint::parent(), successors);
  if (llvm::any_of(successors, leavesOp))
    return false;
  return llvm::all_of(op->getRegions(), [&](Region &region) {
    successors.clear();
    op.getSuccessorRegions(region, successors);
    return region.getNumArguments() == 0 &&
           yields(region.front(), op->getResultTypes()) &&
           llvm::all_of(successors, leavesOp);
  });
}

/// A loop that hands values from one iteration to the next is sequential.
static bool carriesValues(LoopLikeOpInterface loop) {
  unsigned count = loop->getNumResults();
  return count && loop->getNumRegions() == 1 &&
         loop.getRegionIterArgs().size() == count &&
         llvm::equal(loop.getInits(), loop->getOperands().take_back(count)) &&
         yields(loop->getRegion(0).front(), loop->getResultTypes());
}

std::optional<ControlFlow> ControlFlow::match(Operation *op) {
  if (!op->getNumRegions())
    return std::nullopt;
  if (isa<scf::WhileOp, WhileOp>(op))
    return ControlFlow{op, While};
  if (isa<scf::ForOp, affine::AffineForOp>(op))
    return ControlFlow{op, For};

  // Asked once for each case, so this must not look at all of them.
  if (isa<scf::IndexSwitchOp>(op))
    return ControlFlow{op, Branch};

  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  auto isSimple = [](Region &region) {
    return region.hasOneBlock() && region.front().mightHaveTerminator();
  };
  if (!branch || isa<TaskOpInterface>(op) ||
      !llvm::all_of(op->getRegions(), isSimple))
    return std::nullopt;
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (loop ? carriesValues(loop) : isBranch(branch))
    return ControlFlow{op, loop ? For : Branch};
  return std::nullopt;
}

ControlFlow ControlFlow::completeBranch(Operation *op) {
  OpBuilder builder(op->getContext());
  for (Region &region : op->getRegions()) {
    if (!region.empty())
      continue;
    builder.createBlock(&region);
    builder.create(OperationState(op->getLoc(),
                                  op->getRegion(0).front().back().getName()));
  }
  return {op, Branch};
}

Edge ControlFlow::getBackEdge() const {
  return op->getRegions().back().front().getTerminator()->getOpOperands();
}

Block::BlockArgListType ControlFlow::getHead() const {
  return getBlock(0).getArguments().take_back(getBackEdge().size());
}

Edge ControlFlow::getEntry() const {
  return op->getOpOperands().take_back(getBackEdge().size());
}

SmallVector<Edge, 2> ControlFlow::getExits() const {
  if (kind == While)
    return {getBlock(0).getTerminator()->getOpOperands().drop_front()};
  SmallVector<Edge, 2> exits;
  if (kind == Branch)
    for (Region &region : op->getRegions())
      exits.push_back(region.front().getTerminator()->getOpOperands());
  return exits;
}

void ControlFlow::setEntry(ValueRange values) const {
  unsigned count = getBackEdge().size();
  op->setOperands(op->getNumOperands() - count, count, values);
  growSegment(op, "operandSegmentSizes", /*isLast=*/true,
              static_cast<int64_t>(values.size()) - count);
}

bool braid::isTaskCast(Operation *op) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1 ||
      op->getNumResults() != 1)
    return false;
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  auto value = dyn_cast<TaskValueTypeInterface>(from),
       other = dyn_cast<TaskValueTypeInterface>(to);
  if (value && other)
    return value.getPayloadType() == other.getPayloadType();
  return isa<TokenType, async::TokenType>(from) &&
         isa<TokenType, async::TokenType>(to);
}

static ValueRange appendArguments(Block &block, TypeRange types) {
  for (Type type : types)
    block.addArgument(type, block.getParentOp()->getLoc());
  return block.getArguments().take_back(types.size());
}

ValueRange ControlFlow::extendHead(ValueRange inits) const {
  assert(isLoop() && "a branch has no head");
  op->insertOperands(op->getNumOperands(), inits);
  growSegment(op, "operandSegmentSizes", /*isLast=*/true,
              static_cast<int64_t>(inits.size()));
  return appendArguments(getBlock(0), inits.getTypes());
}

ValueRange ControlFlow::extendSecondRegion(TypeRange types) const {
  assert(kind == While && "only a while loop passes values between regions");
  return appendArguments(getBlock(1), types);
}

void ControlFlow::extendTerminator(unsigned index, ValueRange values) const {
  Operation *terminator = getBlock(index).getTerminator();
  terminator->insertOperands(terminator->getNumOperands(), values);
}

ValueRange ControlFlow::extendResults(TypeRange types) {
  op = appendResults(op, types);
  return op->getResults().take_back(types.size());
}

bool braid::forEachFlow(Operation *op,
                        function_ref<void(OpOperand &, Value)> callback) {
  auto connect = [&](Edge edge, ValueRange targets) {
    for (auto [from, to] : llvm::zip(edge, targets))
      callback(from, to);
  };
  if (isa<AwaitOpInterface>(op) || isTaskCast(op)) {
    connect(op->getOpOperands(), op->getResults());
    return true;
  }
  if (auto task = dyn_cast<TaskOpInterface>(op)) {
    connect(task.getTaskOperands(), task.getTaskBody().getArguments());
    connect(task.getTaskBody().getTerminator()->getOpOperands(),
            task.getTaskResults());
    return true;
  }

  std::optional<ControlFlow> flow = ControlFlow::match(op);
  if (!flow)
    return false;
  if (flow->isLoop()) {
    for (Edge edge : {flow->getEntry(), flow->getBackEdge()}) {
      connect(edge, flow->getHead());
      if (flow->kind == ControlFlow::For)
        connect(edge, op->getResults());
    }
  }
  for (Edge edge : flow->getExits()) {
    connect(edge, op->getResults());
    if (flow->kind == ControlFlow::While)
      connect(edge, flow->getBlock(1).getArguments());
  }
  return true;
}

SmallVector<Operation *> braid::getWrappedOps(Block &block) {
  return llvm::filter_to_vector(
      llvm::make_pointer_range(block),
      std::not_fn(llvm::IsaPred<FunctionOpInterface>));
}
