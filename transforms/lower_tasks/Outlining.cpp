// Makes functions of the regions that run as tasks.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;

static SmallVector<Type> getPayloadTypes(TypeRange handles) {
  SmallVector<Type> payloads;
  for (Type handle : handles)
    if (auto value = dyn_cast<async::ValueType>(handle))
      payloads.push_back(value.getValueType());
  return payloads;
}

/// Constants and addresses are worth more to LLVM than what it would load from
/// the frame. An unranked memref points into the stack of whoever cast it.
static bool isBetterRecomputed(Operation *op) {
  if (auto cast = dyn_cast<memref::CastOp>(op))
    return isa<UnrankedMemRefType>(cast.getType());
  return op->hasTrait<OpTrait::ConstantLike>() || isa<memref::GetGlobalOp>(op);
}

/// Isolates `region` by adding arguments to its block. Returns their values.
static SmallVector<Value> closeOver(Region &region) {
  SmallVector<OpOperand *> uses;
  visitUsedValuesDefinedAbove(region, region,
                              [&](OpOperand *use) { uses.push_back(use); });
  SmallVector<Value> captured;
  DenseMap<Value, Value> inner;
  // Copies that have operands go after those that have none.
  Operation *firstOp = &region.front().front();
  for (size_t i = 0; i < uses.size(); ++i) {
    Value outer = uses[i]->get();
    Value &replacement = inner[outer];
    Operation *producer = outer.getDefiningOp();
    if (!replacement && producer && isBetterRecomputed(producer)) {
      OpBuilder builder(producer->getNumOperands() ? firstOp
                                                   : &region.front().front());
      Operation *copy = builder.clone(*producer);
      llvm::append_range(uses, llvm::make_pointer_range(copy->getOpOperands()));
      replacement = copy->getResult(0);
    } else if (!replacement) {
      replacement = region.addArgument(outer.getType(), outer.getLoc());
      captured.push_back(outer);
    }
    uses[i]->set(replacement);
  }
  return captured;
}

static func::FuncOp outline(TaskLowering &lowering, const TaskFrame &frame,
                            Region &region, StringRef parentName) {
  auto body = func::FuncOp::create(
      region.getLoc(), "", FunctionType::get(region.getContext(), {}, {}));
  body.getBody().takeBody(region);
  lowering.addFunction(body, parentName + ".task");
  frame.turnIntoBody(body);
  return body;
}

static LogicalResult outlineExecute(TaskLowering &lowering, async::ExecuteOp op,
                                    StringRef parentName) {
  Block &block = *op.getBody();
  // The body is given the operands themselves, which are ready by then.
  auto builder = OpBuilder::atBlockBegin(&block);
  unsigned numUnwrapped = block.getNumArguments();
  for (Value dependency : op.getDependencies())
    block.addArgument(dependency.getType(), op.getLoc());
  for (auto [index, operand] : llvm::enumerate(op.getBodyOperands())) {
    BlockArgument payload = block.getArgument(index);
    Value handle = block.addArgument(operand.getType(), payload.getLoc());
    payload.replaceAllUsesWith(async::RuntimeLoadOp::create(
        builder, payload.getLoc(), payload.getType(), handle));
  }
  block.eraseArguments(0, numUnwrapped);

  SmallVector<Value> inputs = op->getOperands();
  llvm::append_range(inputs, closeOver(op.getBodyRegion()));
  FailureOr<TaskFrame> frame = TaskFrame::get(
      lowering, op,
      builder.getFunctionType(ValueRange(inputs).getTypes(),
                              getPayloadTypes(op->getResultTypes())),
      op->getNumOperands());
  if (failed(frame))
    return failure();

  func::FuncOp body = outline(lowering, *frame, op.getBodyRegion(), parentName);
  builder.setInsertionPoint(op);
  TaskFrame::Created created =
      frame->create(builder, op.getLoc(), body, inputs, [&](unsigned index) {
        return !op->getResult(index).use_empty();
      });
  lowering.runtime.call(builder, op.getLoc(),
                        BRAID_RUNTIME_FUNCTION(braidTaskStart), created.task);
  for (auto [result, handle] : llvm::zip(op->getResults(), created.handles))
    if (handle)
      result.replaceAllUsesWith(handle);
  op.erase();
  return success();
}

/// Leaves an ordinary function, which runs the body until it first suspends.
static LogicalResult outlineAsyncFunc(TaskLowering &lowering,
                                      async::FuncOp op) {
  Location loc = op.getLoc();
  OpBuilder builder(op);
  auto function = func::FuncOp::create(
      builder, loc, op.getSymName(), op.getFunctionType(),
      op.getSymVisibilityAttr(), op.getArgAttrsAttr(), op.getResAttrsAttr());
  function->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  if (!op.isExternal()) {
    FailureOr<TaskFrame> frame = TaskFrame::get(
        lowering, op,
        builder.getFunctionType(op.getArgumentTypes(),
                                getPayloadTypes(op.getResultTypes())));
    if (failed(frame))
      return failure();
    func::FuncOp body =
        outline(lowering, *frame, op.getBody(), op.getSymName());
    builder.setInsertionPointToStart(function.addEntryBlock());
    TaskFrame::Created created = frame->create(
        builder, loc, body, function.getArguments(),
        [&](unsigned index) { return index > 0 || op.isStateful(); });
    lowering.runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskCall),
                          created.task, nullptr);
    func::ReturnOp::create(
        builder, loc, ArrayRef(created.handles).drop_front(!op.isStateful()));
  }
  lowering.symbols.erase(op);
  lowering.symbols.insert(function);
  return success();
}

static LogicalResult createPromise(TaskLowering &lowering,
                                   async::RuntimeCreateOp op) {
  OpBuilder builder(op);
  SmallVector<Type> payloads = getPayloadTypes(op->getResultTypes());
  FailureOr<TaskFrame> frame =
      TaskFrame::get(lowering, op, builder.getFunctionType({}, payloads));
  if (failed(frame))
    return failure();
  TaskFrame::Created created =
      frame->create(builder, op.getLoc(), /*body=*/nullptr, /*inputs=*/{},
                    [&](unsigned index) { return index == payloads.size(); });
  op.replaceAllUsesWith(created.handles.back());
  op.erase();
  return success();
}

LogicalResult braid::outlineTasks(TaskLowering &lowering) {
  for (FunctionOpInterface function :
       llvm::to_vector(lowering.module.getOps<FunctionOpInterface>())) {
    // Inner tasks go first, so each op is looked at by one task only.
    WalkResult walk = function->walk([&](Operation *op) -> WalkResult {
      if (auto execute = dyn_cast<async::ExecuteOp>(op))
        return outlineExecute(lowering, execute, function.getName());
      if (auto create = dyn_cast<async::RuntimeCreateOp>(op))
        return createPromise(lowering, create);
      if (auto asyncFunc = dyn_cast<async::FuncOp>(op))
        return outlineAsyncFunc(lowering, asyncFunc);
      if (auto call = dyn_cast<async::CallOp>(op)) {
        OpBuilder builder(op);
        op->replaceAllUsesWith(
            func::CallOp::create(builder, op->getLoc(), call.getCallee(),
                                 op->getResultTypes(), op->getOperands()));
        op->erase();
      } else if (isa<async::RuntimeAddRefOp, async::RuntimeDropRefOp>(op)) {
        // The lowering counts every reference itself.
        op->erase();
      }
      return WalkResult::advance();
    });
    if (walk.wasInterrupted())
      return failure();
  }
  return success();
}
