#include "Tokens.h"

#include "braid/dialect/Ops.h"
#include "braid/dialect/TaskEditing.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::braid::gpu_detail {
namespace {

bool isDeviceWork(Operation *op) {
  if (auto alloc = dyn_cast<gpu::AllocOp>(op))
    return !alloc.getHostShared();
  // A launch on a stream object of the user's own stays there.
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return !launch.getAsyncObject() || launch.getAsyncToken() ||
           !launch.getAsyncDependencies().empty();
  return isa<gpu::AsyncOpInterface>(op) && !isa<gpu::WaitOp>(op);
}

/// Grows the first or last group of operands or results, if `op` has groups.
void growSegment(Operation *op, StringRef name, bool last, int32_t growth) {
  auto old = op->getAttrOfType<DenseI32ArrayAttr>(name);
  if (!old || growth == 0)
    return;
  SmallVector<int32_t> sizes(old.asArrayRef());
  (last ? sizes.back() : sizes.front()) += growth;
  op->setAttr(name, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

Operation *rebuild(RewriterBase &rewriter, Operation *op, ValueRange operands,
                   unsigned addedTokens) {
  SmallVector<Type> types(op->getResultTypes());
  types.append(addedTokens, rewriter.getType<gpu::AsyncTokenType>());
  Operation *rebuilt = Operation::create(
      op->getLoc(), op->getName(), types, operands,
      op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
      op->getSuccessors(), op->getNumRegions());
  growSegment(rebuilt, "resultSegmentSizes", /*last=*/true,
              static_cast<int32_t>(addedTokens));
  for (auto [to, from] : llvm::zip(rebuilt->getRegions(), op->getRegions()))
    to.takeBody(from);
  rewriter.setInsertionPoint(op);
  rewriter.insert(rebuilt);
  rewriter.replaceOp(op, rebuilt->getResults().drop_back(addedTokens));
  return rebuilt;
}

} // namespace

// No interface says that an op can carry one more value of any type, so the
// loops and branches are listed.
Role getRole(Operation *op) {
  if (isDeviceWork(op))
    return Role::Device;
  if (op->getNumRegions() == 0)
    return isa<AwaitOpInterface>(op) ? Role::Await : Role::Host;
  if (isa<TaskOpInterface>(op))
    return Role::Task;
  if (isa<WhileOp, scf::WhileOp, scf::ForOp, affine::AffineForOp>(op))
    return Role::Loop;
  if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
          affine::AffineIfOp>(op) &&
      op->getRegion(0).hasOneBlock() &&
      op->getRegion(0).front().getNumSuccessors() == 0)
    return Role::Branch;
  return Role::Host;
}

bool isToken(Value value) { return isa<gpu::AsyncTokenType>(value.getType()); }

bool holdsToken(Value value) {
  auto type = dyn_cast<TaskValueTypeInterface>(value.getType());
  return type && isa<gpu::AsyncTokenType>(type.getPayloadType());
}

bool canPassTokens(Operation *op) {
  return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(op);
}

SmallVector<FunctionOpInterface> getHostFunctions(Operation *root) {
  SmallVector<FunctionOpInterface> functions;
  if (root->getParentOfType<gpu::GPUModuleOp>())
    return functions;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<gpu::GPUModuleOp, gpu::GPUFuncOp>(op))
      return WalkResult::skip();
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      functions.push_back(function);
    return WalkResult::advance();
  });
  return functions;
}

SmallVector<Operation *> getOwnOps(FunctionOpInterface function) {
  SmallVector<Operation *> ops;
  function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<SymbolOpInterface>(op))
      return WalkResult::skip();
    ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

bool isAwaitedOnce(OpOperand &use) {
  Operation *op = use.getOwner();
  auto holdsUse = [&](OperandRange range) {
    return !range.empty() &&
           use.getOperandNumber() - range.getBeginOperandIndex() < range.size();
  };
  auto task = dyn_cast<TaskOpInterface>(op);
  if (task ? !holdsUse(task.getTaskDependencies()) &&
                 !holdsUse(task.getTaskOperands())
           : !isa<AwaitOpInterface>(op))
    return false;
  while (op->getBlock() != use.get().getParentBlock()) {
    op = op->getParentOp();
    if (!isa_and_nonnull<TaskOpInterface>(op))
      return false;
  }
  return true;
}

Value createJoin(OpBuilder &builder, Location loc, ValueRange tokens) {
  Type type = builder.getType<gpu::AsyncTokenType>();
  return gpu::WaitOp::create(builder, loc, type, tokens).getAsyncToken();
}

void createHostWait(OpBuilder &builder, Location loc, ValueRange tokens) {
  gpu::WaitOp::create(builder, loc, Type(), tokens);
}

Operation *makeAsync(RewriterBase &rewriter, Operation *op, Value token) {
  auto async = cast<gpu::AsyncOpInterface>(op);
  auto replaced = static_cast<int32_t>(async.getAsyncDependencies().size());
  SmallVector<Value> operands = {token};
  llvm::append_range(operands, op->getOperands().drop_front(replaced));
  Operation *rebuilt =
      rebuild(rewriter, op, operands, async.getAsyncToken() ? 0 : 1);
  growSegment(rebuilt, "operandSegmentSizes", /*last=*/false, 1 - replaced);
  return rebuilt;
}

Operation *addTokenResults(RewriterBase &rewriter, Operation *op,
                           ValueRange inits, unsigned count) {
  SmallVector<Value> operands(op->getOperands());
  llvm::append_range(operands, inits);
  Operation *rebuilt = rebuild(rewriter, op, operands, count);
  growSegment(rebuilt, "operandSegmentSizes", /*last=*/true,
              static_cast<int32_t>(inits.size()));
  return rebuilt;
}

TaskOpInterface splitTokenResults(RewriterBase &rewriter,
                                  TaskOpInterface task) {
  SmallVector<OpOperand *> extraUses;
  SmallVector<Value> extraTokens;
  bool anyUnused = false;
  for (auto [result, token] :
       llvm::zip(task.getTaskResults(),
                 task.getTaskBody().getTerminator()->getOperands())) {
    if (!holdsToken(result))
      continue;
    anyUnused |= result.use_empty();
    // Use lists run backwards, so the first use keeps the result.
    size_t first = extraUses.size();
    for (OpOperand &use : result.getUses())
      extraUses.push_back(&use);
    if (!result.use_empty())
      extraUses.pop_back();
    std::reverse(extraUses.begin() + first, extraUses.end());
    extraTokens.resize(extraUses.size(), token);
  }
  if (!extraUses.empty()) {
    task = *addTaskResults(rewriter, task, extraTokens);
    for (auto [use, result] : llvm::zip(
             extraUses, task.getTaskResults().take_back(extraUses.size())))
      use->set(result);
  }
  return anyUnused ? dropUnusedTaskResults(rewriter, task, holdsToken) : task;
}

Block *splitEdge(RewriterBase &rewriter, Operation *branch,
                 unsigned successor) {
  Block *target = branch->getSuccessor(successor);
  SuccessorOperands operands =
      cast<BranchOpInterface>(branch).getSuccessorOperands(successor);
  Block *edge = rewriter.createBlock(target);
  cf::BranchOp::create(rewriter, branch->getLoc(), target,
                       operands.getForwardedOperands());
  if (!operands.empty())
    operands.erase(0, operands.size());
  branch->setSuccessor(edge, successor);
  return edge;
}

} // namespace mlir::braid::gpu_detail
