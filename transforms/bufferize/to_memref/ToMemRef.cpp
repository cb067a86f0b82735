#include "braid/transforms/bufferize/to_memref/ToMemRef.h"

#include "Layouts.h"
#include "Models.h"
#include "Signatures.h"
#include "braid/transforms/bufferize/ir/Masks.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

namespace {
/// Goes from the top down, so that each operand is a buffer behind a
/// `to_tensor` by the time that its user is rewritten.
class Rewriter {
public:
  Rewriter(MLIRContext *context, Functions &functions)
      : functions(functions), values(functions),
        models(context, values, functions.getOptions()) {}

  LogicalResult convertSignatures();
  LogicalResult rewriteGlobals(Operation *module);
  LogicalResult rewrite(Function &function);

private:
  void rewriteRegions(Operation *op);
  void rewriteBlock(Block &block, bool withTerminator = true);
  void rewriteOp(Operation *op);
  void rewriteInternalOp(Operation *op);
  void rewriteCall(CallOpInterface call);
  void rewriteFlow(ControlFlow flow);
  void rewriteTask(TaskOpInterface task);
  void rewriteHidden(Operation *op);

  Functions &functions;
  DenseSet<Value> strided;
  /// The results that are given although they were planned to lie in an
  /// argument.
  DenseSet<std::pair<Operation *, unsigned>> givenResults;
  ValueConverter values;
  ModelRewriter models;
};
} // namespace

void Rewriter::rewriteBlock(Block &block, bool withTerminator) {
  // An op erases only itself and earlier ops, so the rest stay valid.
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (values.hasError || (!withTerminator && op == block.getTerminator()))
      return;
    Location loc = op->getLoc();
    rewriteOp(op);
    values.checkMemorySpace(loc);
  }
}

void Rewriter::rewriteRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.hasOneBlock()) {
      rewriteBlock(region.front());
      continue;
    }
    for (Block &block : llvm::drop_begin(region, !region.empty()))
      for (Value argument : block.getArguments())
        values.convertDefinition(argument,
                                 values.types.getPlain(argument.getType()));
    // The order of blocks is free, and constants are seen across them.
    for (Block *block : getBlocksSortedByDominance(region))
      rewriteBlock(*block);
  }
}

void Rewriter::rewriteOp(Operation *op) {
  prefetchAfter(op);
  if (isa<DestinationOp, FunctionOpInterface, ToTensorOp>(op))
    return;
  if (isa<CopyOp, DiscardOp, FreshOp, GiveOp, KeepAliveOp, TakeOp>(op) ||
      (isSignCast(op) && isTensor(op->getResult(0))))
    return rewriteInternalOp(op);
  if (isHidden(op))
    return rewriteHidden(op);
  if (getModel(op)) {
    rewriteRegions(op);
    if (auto mask = dyn_cast<vector::MaskOp>(op))
      clearMask(mask);
    return models.rewrite(op);
  }
  if (auto call = dyn_cast<CallOpInterface>(op))
    return rewriteCall(call);
  if (auto task = dyn_cast<TaskOpInterface>(op))
    return rewriteTask(task);
  if (std::optional<ControlFlow> flow = ControlFlow::match(op))
    return rewriteFlow(*flow);
  // The operand has its new type, so this is no longer an `isTaskCast`.
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumResults() == 1 &&
      isTaskValue(op->getResult(0)) && holdsTensor(op->getResult(0))) {
    Value result = op->getResult(0);
    return result.setType(
        cast<TaskValueTypeInterface>(result.getType())
            .withPayloadType(getPayload(op->getOperand(0).getType())));
  }
  if (isa<AwaitOpInterface>(op)) {
    for (Value result : op->getResults())
      values.convertDefinition(result, getPayload(op->getOperand(0).getType()));
    return;
  }

  // What is left has tensors only as they are given and taken.
  rewriteRegions(op);
  if (op->hasTrait<OpTrait::IsTerminator>() && !getModel(op->getParentOp()))
    values.convertUses(op->getOpOperands());
  for (Value result : op->getResults())
    values.convertDefinition(result, values.types.getPlain(result.getType()));
}

void Rewriter::rewriteInternalOp(Operation *op) {
  Value buffer = values.getBuffer(op->getOpOperand(0));
  if (isa<GiveOp, KeepAliveOp, TakeOp>(op)) {
    op->setOperand(0, buffer);
    for (Value result : op->getResults())
      values.convertDefinition(
          result, isa<TakeOp>(op) ? buffer.getType()
                                  : values.types.getPlain(result.getType()));
    return;
  }

  IRRewriter rewriter(op);
  Location loc = op->getLoc();
  auto tensor = cast<TensorType>(op->getResult(0).getType());
  BaseMemRefType dense =
      getBufferType(tensor, /*isStrided=*/false, getMemorySpace(buffer));
  if (auto copy = dyn_cast<CopyOp>(op))
    buffer = copyAs(rewriter, loc, buffer, dense, getNote(copy));
  else if (auto fresh = dyn_cast<FreshOp>(op))
    buffer = allocateLike(rewriter, loc, buffer, dense, getNote(fresh));
  else
    buffer = castSign(rewriter, loc, buffer, tensor.getElementType());
  if (buffer)
    bufferization::replaceOpWithBufferizedValues(rewriter, op, buffer);
  values.hasError |= !buffer;
}

void Rewriter::rewriteCall(CallOpInterface call) {
  Function *callee = functions.getCallee(call);
  Edge operands = call.getArgOperandsMutable();
  for (auto [index, operand] : llvm::enumerate(operands)) {
    Type type = operand.get().getType();
    if (!isa<TensorType>(type) && !isTaskValue(operand.get()))
      continue;
    bool isKnown = callee && index < callee->op.getNumArguments();
    if (isKnown)
      type = callee->op.getArgumentTypes()[index];
    else if (auto function = dyn_cast<Value>(call.getCallableForCallee()))
      if (auto signature = dyn_cast<FunctionType>(function.getType()))
        type = signature.getInput(index);
    Value buffer = values.getBuffer(operand);
    type = values.types.getPlain(type);
    bool isCopied = !isSafeCast(buffer.getType(), type);
    values.convertUse(operand, type);
    // The plan counts on the update reaching the caller's own buffer.
    if (isCopied && isKnown && callee->writesArgument[index] &&
        llvm::any_of(callee->aliasedArgument, [index = index](auto alias) {
          return alias && alias->argument == index;
        })) {
      OpBuilder after(call->getBlock(), std::next(call->getIterator()));
      copy(after, call.getLoc(), operand.get(), buffer, {Reason::Layout});
    }
  }

  for (OpResult result : call->getResults()) {
    unsigned index = result.getResultNumber();
    bool isKnown = callee && index < callee->op.getNumResults();
    bool isGiven = isKnown && callee->mayReturnArguments &&
                   holdsTensor(result) &&
                   (!callee->aliasedArgument[index] ||
                    givenResults.contains({callee->op, index}));
    values.convertDefinition(result,
                             isKnown && (isTensor(result) || callee->isInternal)
                                 ? callee->op.getResultTypes()[index]
                                 : values.types.getPlain(result.getType()));
    if (isGiven)
      take(result);
  }
}

void Rewriter::rewriteFlow(ControlFlow flow) {
  Operation *op = flow.op;
  SmallVector<Type> headTypes, resultTypes;
  if (flow.isLoop()) {
    for (auto [init, argument] :
         llvm::zip_equal(flow.getEntry(), flow.getHead())) {
      Type type;
      if (isa<TensorType>(argument.getType())) {
        Value buffer = values.getBuffer(init);
        type = getBufferType(argument.getType(),
                             strided.contains(argument) ||
                                 hasLayout(buffer.getType()),
                             getMemorySpace(buffer));
      } else {
        type = values.types.getPlain(argument.getType());
      }
      headTypes.push_back(type);
      values.convertDefinition(argument, type);
    }
    values.convertUses(flow.getEntry(), headTypes);
    rewriteBlock(flow.getBlock(0), /*withTerminator=*/false);
    resultTypes = headTypes;
  } else {
    for (Region &region : op->getRegions())
      rewriteBlock(region.front(), /*withTerminator=*/false);
  }
  if (values.hasError)
    return;

  SmallVector<Edge, 2> exits = flow.getExits();
  if (!exits.empty()) {
    resultTypes.clear();
    for (OpResult result : op->getResults()) {
      auto getExit = [&](Edge exit) {
        return values.getBuffer(exit[result.getResultNumber()]);
      };
      SmallVector<Value> buffers = llvm::map_to_vector(exits, getExit);
      ValueTypeRange types = ValueRange(buffers).getTypes();
      resultTypes.push_back(llvm::all_equal(types)
                                ? types[0]
                                : getBufferType(result.getType(),
                                                llvm::any_of(types, hasLayout),
                                                getMemorySpace(buffers[0])));
    }
    for (Edge exit : exits)
      values.convertUses(exit, resultTypes);
  }

  if (flow.kind == ControlFlow::While) {
    Block &body = flow.getBlock(1);
    for (auto [argument, type] :
         llvm::zip_equal(body.getArguments(), resultTypes))
      values.convertDefinition(argument, type);
    rewriteBlock(body, /*withTerminator=*/false);
  }
  if (flow.isLoop())
    values.convertUses(flow.getBackEdge(), headTypes);
  for (auto [result, type] : llvm::zip_equal(op->getResults(), resultTypes))
    values.convertDefinition(result, type);
}

void Rewriter::rewriteTask(TaskOpInterface task) {
  Block &body = task.getTaskBody();
  for (auto [operand, argument] :
       llvm::zip_equal(task.getTaskOperands(), body.getArguments()))
    values.convertDefinition(argument, getPayload(operand.get().getType()));
  rewriteBlock(body);
  for (auto [result, type] : llvm::zip_equal(
           task.getTaskResults(), body.getTerminator()->getOperandTypes()))
    result.setType(task.getTaskValueType(type));
}

void Rewriter::rewriteHidden(Operation *op) {
  values.convertUses(op->getOpOperands());
  for (Value argument : getEntryArguments(op))
    values.convertDefinition(argument,
                             values.types.getUnknown(argument.getType()));
  rewriteRegions(op);
  for (Value result : op->getResults())
    values.convertDefinition(result, values.types.getUnknown(result.getType()));
}

LogicalResult Rewriter::convertSignatures() {
  auto convert = [&](bool isInternal) {
    for (Function &function : functions) {
      if (function.isInternal != isInternal || function.keepsSignature)
        continue;
      convertSignature(function, values.types, functions.getOptions(), strided);
      values.checkMemorySpace(function.op.getLoc());
    }
  };
  convert(/*isInternal=*/false);
  strided = findStridedValues(Semantics(functions));
  convert(/*isInternal=*/true);
  return failure(values.hasError);
}

LogicalResult Rewriter::rewriteGlobals(Operation *module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<FunctionOpInterface>(op))
      return WalkResult::skip();
    if (op->getNumRegions() || !isa<SymbolOpInterface>(op) || !getModel(op))
      return WalkResult::advance();
    if (functions.getOptions().isOpAllowed(op))
      models.rewrite(op);
    return WalkResult::skip();
  });
  return failure(values.hasError);
}

LogicalResult Rewriter::rewrite(Function &function) {
  FunctionOpInterface op = function.op;
  if (op.isExternal())
    return success();
  for (auto [argument, type] :
       llvm::zip(op.getArguments(), op.getArgumentTypes()))
    values.convertDefinition(argument, values.types.getUnknown(type));
  values.checkMemorySpace(op.getLoc());
  rewriteRegions(op);
  if (values.hasError)
    return failure();
  if (function.isInternal)
    op.setType(op.cloneTypeWith(op.getArgumentTypes(),
                                op.front().getTerminator()->getOperandTypes()));
  else
    for (unsigned index : fitResults(function))
      givenResults.insert({op, index});

  SmallVector<Operation *> wrappers;
  walkAhead(op, [&](Operation *nested) {
    auto toBuffer = dyn_cast<ToBufferOp>(nested);
    if (isa<ToTensorOp>(nested)) {
      nested->use_empty() ? nested->erase() : wrappers.push_back(nested);
    } else if (toBuffer && toBuffer.getTensor().getDefiningOp<ToTensorOp>()) {
      models.rewrite(toBuffer);
    } else if (!values.hasError &&
               llvm::any_of(nested->getOperands(), holdsTensor)) {
      nested->emitOpError("still has a tensor operand after it was bufferized");
      values.hasError = true;
    }
  });
  for (Operation *wrapper : wrappers)
    if (wrapper->use_empty())
      wrapper->erase();
  return failure(values.hasError);
}

LogicalResult bufferize::convertToMemRefs(Operation *module,
                                          Functions &functions) {
  Rewriter rewriter(module->getContext(), functions);
  if (failed(rewriter.convertSignatures()) ||
      failed(rewriter.rewriteGlobals(module)))
    return failure();
  return success(llvm::all_of(functions, [&](Function &function) {
    return succeeded(rewriter.rewrite(function));
  }));
}
