#include "Rewrite.h"

#include "Buffers.h"
#include "Constants.h"
#include "Layouts.h"
#include "Slices.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

static BaseMemRefType getBufferType(Type tensor, bool isStrided,
                                    Attribute memorySpace = {}) {
  return (isStrided ? bufferization::getMemRefTypeWithFullyDynamicLayout
                    : bufferization::getMemRefTypeWithStaticIdentityLayout)(
      cast<TensorType>(tensor), memorySpace);
}

static bool hasLayout(Type buffer) {
  auto ranked = dyn_cast<MemRefType>(buffer);
  return ranked && !ranked.getLayout().isIdentity();
}

static Attribute getMemorySpace(Value buffer) {
  return cast<BaseMemRefType>(buffer.getType()).getMemorySpace();
}

namespace {
/// Goes from the top down, so that each operand is a buffer behind a
/// `to_tensor` by the time that its user is rewritten.
class Rewriter : RewriterBase::Listener {
public:
  Rewriter(Operation *module, const Semantics &semantics)
      : semantics(semantics), rewriter(module->getContext(), this),
        strided(findStridedValues(module, semantics)) {
    options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                              ValueRange sizes, unsigned) {
      return allocate(
          builder, loc, type, sizes,
          {"no buffer can be lent to a parallel or unknown region, "
           "a recursive function, or a task that may outlive its block"});
    };
    options.memCpyFn = [](OpBuilder &builder, Location loc, Value from,
                          Value to) {
      if (!areSameSlice(from, to))
        setNote(memref::CopyOp::create(builder, loc, from, to),
                {"the op moves elements between tensors"});
      return success();
    };
  }

  void convertSignature(Function &function);
  LogicalResult rewriteGlobals(Operation *module);
  LogicalResult rewrite(Function &function);

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    if (!previous.isSet())
      created.push_back(op);
    erased.erase(op);
  }
  void notifyOperationErased(Operation *op) override { erased.insert(op); }

  void rewriteRegions(Operation *op);
  void rewriteBlock(Block &block, bool withTerminator = true);
  void rewriteOp(Operation *op);
  void rewriteWithModel(Operation *op);
  void rewriteMarker(Operation *op, Marker marker);
  void rewriteCall(CallOpInterface call);
  void rewriteFlow(ControlFlow flow);
  void rewriteTask(TaskOpInterface task);

  Value getBuffer(Value tensor);
  /// Makes `operand` a buffer, of `type` if one is given.
  void convertUse(OpOperand &operand, Type type = {});
  void convertUses(Edge operands, TypeRange types = {});
  void convertDefinition(Value value, Type type);
  void makeDense(OpOperand &operand);

  const Semantics &semantics;
  IRRewriter rewriter;
  DenseSet<Value> strided;
  bufferization::BufferizationOptions options;
  bufferization::BufferizationState state;
  Constants constants{state.getSymbolTables()};
  /// What the op that is rewriting itself has made and erased.
  SmallVector<Operation *> created;
  DenseSet<Operation *> erased;
  bool hasError = false;
};
} // namespace

Value Rewriter::getBuffer(Value value) {
  if (!isa<TensorType>(value.getType()))
    return value;
  FailureOr<Value> buffer =
      bufferization::getBuffer(rewriter, value, options, state);
  hasError |= failed(buffer);
  return buffer.value_or(value);
}

void Rewriter::convertUse(OpOperand &operand, Type type) {
  Value buffer = getBuffer(operand.get());
  Location loc = operand.getOwner()->getLoc();
  OpBuilder builder(operand.getOwner());
  Note note{"the layout or memory space differs from the one needed here"};
  if (hasError || !type || type == buffer.getType()) {
    // Nothing to convert.
  } else if (isTaskValue(buffer)) {
    buffer = mark(builder, loc, buffer, Marker::Give, note);
    buffer.setType(type);
    buffer = mark(builder, loc, buffer, Marker::Take);
  } else if (isSafeCast(buffer.getType(), type)) {
    buffer = castTo(builder, loc, buffer, type);
  } else if (Value copy = copyAs(builder, loc, buffer,
                                 cast<BaseMemRefType>(type), note)) {
    buffer = copy;
  } else {
    hasError = true;
  }
  operand.set(buffer);
}

void Rewriter::convertUses(Edge operands, TypeRange types) {
  for (auto [index, operand] : llvm::enumerate(operands)) {
    Type type = index < types.size() ? types[index] : Type();
    if (isa<TensorType>(operand.get().getType()) || isTaskValue(operand.get()))
      convertUse(operand, type);
  }
}

void Rewriter::convertDefinition(Value value, Type type) {
  Type tensor = value.getType();
  value.setType(type);
  if (!isa<TensorType>(tensor) || value.use_empty())
    return;
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto wrapper = ToTensorOp::create(builder, value.getLoc(), tensor, value);
  value.replaceAllUsesExcept(wrapper, wrapper);
}

/// The type of an unranked memref has no layout, and reshapes assume none.
void Rewriter::makeDense(OpOperand &operand) {
  Type tensor = operand.get().getType();
  Value buffer = getBuffer(operand.get());
  convertUse(operand, getBufferType(tensor, /*isStrided=*/false,
                                    getMemorySpace(buffer)));
  OpBuilder builder(operand.getOwner());
  operand.set(ToTensorOp::create(builder, operand.getOwner()->getLoc(), tensor,
                                 operand.get()));
}

void Rewriter::rewriteBlock(Block &block, bool withTerminator) {
  // An op replaces only itself, so the others stay valid.
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block)))
    if (!hasError && (withTerminator || op != block.getTerminator()))
      rewriteOp(op);
}

void Rewriter::rewriteRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.hasOneBlock()) {
      rewriteBlock(region.front());
      continue;
    }
    for (Block &block : llvm::drop_begin(region, !region.empty()))
      for (Value argument : block.getArguments())
        convertDefinition(argument, getPlainBufferType(argument.getType()));
    // The order of blocks is free, and constants are seen across them.
    for (Block *block : getBlocksSortedByDominance(region))
      rewriteBlock(*block);
  }
}

void Rewriter::rewriteOp(Operation *op) {
  prefetchAfter(op);
  if (isa<FunctionOpInterface, ToTensorOp>(op))
    return;
  if (Marker marker = getMarker(op); marker != Marker::None)
    return rewriteMarker(op, marker);
  if (getOwnModel(op))
    return rewriteWithModel(op);
  if (auto call = dyn_cast<CallOpInterface>(op))
    return rewriteCall(call);
  if (auto task = dyn_cast<TaskOpInterface>(op))
    return rewriteTask(task);
  if (std::optional<ControlFlow> flow = ControlFlow::match(op))
    return rewriteFlow(*flow);
  if (isa<AwaitOpInterface>(op)) {
    for (Value result : op->getResults())
      convertDefinition(result, getPayload(op->getOperand(0).getType()));
    return;
  }

  // What is left has tensors only as they are given and taken.
  rewriteRegions(op);
  if (op->hasTrait<OpTrait::IsTerminator>() && !getOwnModel(op->getParentOp()))
    convertUses(op->getOpOperands());
  for (Value result : op->getResults())
    convertDefinition(result, getPlainBufferType(result.getType()));
}

void Rewriter::rewriteWithModel(Operation *root) {
  rewriteRegions(root);
  if (!bufferization::hasTensorSemantics(root)) {
    // It may still pass on a function that takes tensors.
    for (Value result : root->getResults())
      result.setType(getPlainBufferType(result.getType()));
    return;
  }
  if (auto cast = dyn_cast<tensor::CastOp>(root);
      cast && !cast.getType().hasRank())
    makeDense(cast.getSourceMutable());

  // Some ops rewrite themselves to others that are still on tensors.
  Block *block = root->getBlock();
  created.assign({root});
  erased.clear();
  for (size_t i = 0; i < created.size() && !hasError; ++i) {
    Operation *op = created[i];
    if (erased.contains(op) || isa<ToTensorOp>(op) ||
        !bufferization::hasTensorSemantics(op))
      continue;
    rewriter.setInsertionPoint(op);
    if (auto toBuffer = dyn_cast<ToBufferOp>(op)) {
      // The argument of a region waits for its op; see `rewrite`.
      if (toBuffer.getTensor().getDefiningOp<ToTensorOp>()) {
        convertUse(op->getOpOperand(0), toBuffer.getType());
        rewriter.replaceOp(op, op->getOperand(0));
      }
    } else if (auto empty = dyn_cast<tensor::EmptyOp>(op)) {
      auto type = cast<MemRefType>(getPlainBufferType(empty.getType()));
      bufferization::replaceOpWithBufferizedValues(
          rewriter, op,
          *options.createAlloc(rewriter, op->getLoc(), type,
                               empty.getDynamicSizes()));
    } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      bufferization::replaceOpWithBufferizedValues(
          rewriter, op, constants.getBuffer(rewriter, constant));
    } else if (auto model =
                   dyn_cast<bufferization::BufferizableOpInterface>(op)) {
      Location loc = op->getLoc();
      OperationName name = op->getName();
      if (failed(model.bufferize(rewriter, options, state))) {
        emitError(loc, "'") << name << "' op failed to bufferize itself";
        hasError = true;
      }
    }
  }

  // A model may also make an op that allocates its own result.
  for (Operation *op : created) {
    if (erased.contains(op) || getNote(op) || op->getBlock() != block ||
        !isa<MemoryEffectOpInterface>(op))
      continue;
    auto effects = cast<MemoryEffectOpInterface>(op);
    for (Value result : op->getResults())
      if (auto effect =
              effects.getEffectOnValue<MemoryEffects::Allocate>(result);
          effect && holdsBuffer(result) &&
          isa<SideEffects::DefaultResource>(effect->getResource())) {
        setNote(op, {"the op allocates its own result"});
        markDefinition(result, Marker::Take);
      }
  }
}

void Rewriter::rewriteMarker(Operation *op, Marker marker) {
  Value result = op->getResult(0), buffer = getBuffer(op->getOperand(0));
  op->setOperand(0, buffer);
  if (marker == Marker::Take)
    return convertDefinition(result, buffer.getType());
  if (marker == Marker::Give)
    return convertDefinition(result, getPlainBufferType(result.getType()));

  rewriter.setInsertionPoint(op);
  BaseMemRefType type = getBufferType(result.getType(), /*isStrided=*/false,
                                      getMemorySpace(buffer));
  Value replacement = (marker == Marker::Copy ? copyAs : allocateLike)(
      rewriter, op->getLoc(), buffer, type, *getNote(op));
  if (replacement)
    bufferization::replaceOpWithBufferizedValues(rewriter, op, replacement);
  hasError |= !replacement;
}

void Rewriter::rewriteCall(CallOpInterface call) {
  Function *callee = semantics.functions.getCallee(call);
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
    Value buffer = getBuffer(operand.get());
    type = getPlainBufferType(type);
    bool isCopied = !isSafeCast(buffer.getType(), type);
    convertUse(operand, type);
    // The plan counts on the update reaching the caller's own buffer.
    if (isCopied && isKnown && callee->writesArgument[index] &&
        llvm::any_of(callee->aliasedArgument, [index = index](auto alias) {
          return alias && alias->argument == index;
        })) {
      rewriter.setInsertionPointAfter(call);
      (void)options.createMemCpy(rewriter, call.getLoc(), operand.get(),
                                 buffer);
    }
  }

  for (OpResult result : call->getResults())
    convertDefinition(
        result, callee && callee->isInternal
                    ? callee->op.getResultTypes()[result.getResultNumber()]
                    : getPlainBufferType(result.getType()));
}

void Rewriter::rewriteFlow(ControlFlow flow) {
  Operation *op = flow.op;
  SmallVector<Type> headTypes, resultTypes;
  if (flow.isLoop()) {
    for (auto [init, argument] :
         llvm::zip_equal(flow.getEntry(), flow.getHead())) {
      Type type = getPlainBufferType(argument.getType());
      if (isa<TensorType>(argument.getType())) {
        Value buffer = getBuffer(init.get());
        type = getBufferType(argument.getType(),
                             strided.contains(argument) ||
                                 hasLayout(buffer.getType()),
                             getMemorySpace(buffer));
      }
      headTypes.push_back(type);
      convertDefinition(argument, type);
    }
    convertUses(flow.getEntry(), headTypes);
    rewriteBlock(flow.getBlock(0), /*withTerminator=*/false);
    resultTypes = headTypes;
  } else {
    for (Region &region : op->getRegions())
      rewriteBlock(region.front(), /*withTerminator=*/false);
  }
  if (hasError)
    return;

  SmallVector<Edge, 2> exits = flow.getExits();
  if (!exits.empty()) {
    resultTypes.clear();
    for (OpResult result : op->getResults()) {
      auto getExit = [&](Edge exit) {
        return getBuffer(exit[result.getResultNumber()].get());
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
      convertUses(exit, resultTypes);
  }

  if (flow.kind == ControlFlow::While) {
    Block &body = flow.getBlock(1);
    for (auto [argument, type] :
         llvm::zip_equal(body.getArguments(), resultTypes))
      convertDefinition(argument, type);
    rewriteBlock(body, /*withTerminator=*/false);
  }
  if (flow.isLoop())
    convertUses(flow.getBackEdge(), headTypes);
  for (auto [result, type] : llvm::zip_equal(op->getResults(), resultTypes))
    convertDefinition(result, type);
}

void Rewriter::rewriteTask(TaskOpInterface task) {
  Block &body = task.getTaskBody();
  for (auto [operand, argument] :
       llvm::zip_equal(task.getTaskOperands(), body.getArguments()))
    convertDefinition(argument, getPayload(operand.get().getType()));
  rewriteBlock(body);
  for (auto [result, type] : llvm::zip_equal(
           task.getTaskResults(), body.getTerminator()->getOperandTypes()))
    result.setType(task.getTaskValueType(type));
}

void Rewriter::convertSignature(Function &function) {
  FunctionOpInterface op = function.op;
  SmallVector<Type> arguments =
      llvm::map_to_vector(op.getArgumentTypes(), getPlainBufferType);
  for (auto [index, type] : llvm::enumerate(op.getArgumentTypes())) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      continue;
    auto layout = op.getArgAttrOfType<MemRefLayoutAttrInterface>(
        index, bufferization::BufferizationDialect::kBufferLayoutAttrName);
    if (function.isInternal)
      arguments[index] =
          getBufferType(tensor, strided.contains(op.getArgument(index)));
    else if (layout)
      arguments[index] =
          MemRefType::get(tensor.getShape(), tensor.getElementType(), layout);
  }
  SmallVector<Type> results =
      llvm::map_to_vector(op.getResultTypes(), getPlainBufferType);
  if (ArrayRef(arguments) != op.getArgumentTypes() ||
      ArrayRef(results) != op.getResultTypes())
    op.setType(op.cloneTypeWith(arguments, results));
}

LogicalResult Rewriter::rewriteGlobals(Operation *module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<FunctionOpInterface>(op))
      return WalkResult::skip();
    if (op->getNumRegions() || !isa<SymbolOpInterface>(op) || !getOwnModel(op))
      return WalkResult::advance();
    rewriteWithModel(op);
    return WalkResult::skip();
  });
  return failure(hasError);
}

LogicalResult Rewriter::rewrite(Function &function) {
  FunctionOpInterface op = function.op;
  if (op.isExternal())
    return success();
  for (auto [argument, type] :
       llvm::zip(op.getArguments(), op.getArgumentTypes()))
    convertDefinition(argument, type);
  rewriteRegions(op);
  if (hasError)
    return failure();
  if (function.isInternal)
    op.setType(op.cloneTypeWith(op.getArgumentTypes(),
                                op.front().getTerminator()->getOperandTypes()));

  SmallVector<Operation *> wrappers;
  walkAhead(op, [&](Operation *nested) {
    auto toBuffer = dyn_cast<ToBufferOp>(nested);
    if (isa<ToTensorOp>(nested)) {
      nested->use_empty() ? nested->erase() : wrappers.push_back(nested);
    } else if (toBuffer && toBuffer.getTensor().getDefiningOp<ToTensorOp>()) {
      rewriteWithModel(toBuffer);
    } else if (!hasError && llvm::any_of(nested->getOperands(), holdsTensor)) {
      nested->emitOpError("still has a tensor operand after it was bufferized");
      hasError = true;
    }
  });
  for (Operation *wrapper : wrappers)
    if (wrapper->use_empty())
      wrapper->erase();
  return failure(hasError);
}

LogicalResult bufferize::rewriteToBuffers(Operation *module,
                                          const Semantics &semantics) {
  Rewriter rewriter(module, semantics);
  if (failed(rewriter.rewriteGlobals(module)))
    return failure();
  for (Function &function : semantics.functions)
    rewriter.convertSignature(function);
  return success(llvm::all_of(semantics.functions, [&](Function &function) {
    return succeeded(rewriter.rewrite(function));
  }));
}
