#include "Tokens.h"

#include "braid/dialect/Ops.h"
#include "braid/dialect/TaskEditing.h"
#include "braid/transforms/support/Editing.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::braid::gpu_detail {
namespace {

bool isDeviceWork(Operation *op) {
  if (auto alloc = dyn_cast<gpu::AllocOp>(op))
    return !alloc.getHostShared();
  // A launch on a stream object that the user supplies stays there.
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return !launch.getAsyncObject() || launch.getAsyncToken() ||
           !launch.getAsyncDependencies().empty();
  return isa<gpu::AsyncOpInterface>(op) && !isa<gpu::WaitOp>(op);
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
  walkAhead<WalkOrder::PreOrder>(root, [&](Operation *op) {
    if (isa<gpu::GPUModuleOp, gpu::GPUFuncOp>(op))
      return WalkResult::skip();
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      functions.push_back(function);
    return WalkResult::advance();
  });
  return functions;
}

SmallVector<Operation *> getBodyOps(FunctionOpInterface function) {
  SmallVector<Operation *> ops;
  function.getFunctionBody().walk<WalkOrder::PreOrder, PrefetchingIterator>(
      [&](Operation *op) {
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

Operation *makeAsync(Operation *op, Value token) {
  auto async = cast<gpu::AsyncOpInterface>(op);
  bool givesToken = async.getAsyncToken() != nullptr;
  unsigned replaced = async.getAsyncDependencies().size();
  op->setOperands(0, replaced, token);
  growSegment(op, "operandSegmentSizes", /*isLast=*/false,
              1 - int64_t{replaced});
  return givesToken ? op : appendResults(op, token.getType());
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

} // namespace mlir::braid::gpu_detail
