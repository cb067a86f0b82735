#include "Steps.h"

#include "Arguments.h"
#include "braid/transforms/bufferize/analysis/BufferTypes.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using Node = FunctionGraph::Node;

static bool usesTensors(FunctionOpInterface function) {
  auto anyTensor = [](Operation *op) {
    return llvm::any_of(op->getResults(), holdsTensor) ||
                   llvm::any_of(op->getOperands(), holdsTensor)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return llvm::any_of(function.getArguments(), holdsTensor) ||
         braid::walkAhead(function, anyTensor).wasInterrupted();
}

/// A result that lies on the stack has to be copied before the function ends.
static bool mayReturnStackMemory(FunctionOpInterface function) {
  bool allocates = false, exposes = false;
  if (llvm::any_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
    braid::walkAhead(function, [&](Operation *op) {
      allocates |= isa<memref::AllocaOp>(op);
      exposes |= isa<bufferization::ToTensorOp>(op);
    });
  return allocates && exposes;
}

static bool mayReturnToBuffer(Operation *function) {
  auto visit = [](bufferization::ToBufferOp op) {
    return WalkResult(success(visitUsesOfViews(op, std::not_fn(isHandedOn))));
  };
  return function->walk(visit).wasInterrupted();
}

static bool isVisible(const Node &node) {
  return node.hasOtherUses || !FunctionOpInterface(node.op).isPrivate();
}

/// Whether all that `node` returns shows at one place, before its callers are
/// looked at.
static bool hasPlainExit(const Node &node) {
  FunctionOpInterface op = node.op;
  if (node.isRecursive || !op.getFunctionBody().hasOneBlock() ||
      !op.front().mightHaveTerminator())
    return false;
  Operation *exit = op.front().getTerminator();
  return exit->hasTrait<OpTrait::ReturnLike>() &&
         exit->getOperandTypes() == op.getResultTypes();
}

/// Another body may be linked in the place of a weak one.
static bool mayReturnArguments(const Node &node, Functions &functions) {
  FunctionOpInterface op = node.op;
  return functions.getOptions().resultsMayAlias && !op.isPrivate() &&
         !functions.lookup(op)->keepsSignature && hasPlainExit(node) &&
         !op->hasAttr("llvm.linkage");
}

static bool canBeInternal(const Node &node) {
  FunctionOpInterface op = node.op;
  if (node.callers.empty() || !hasPlainExit(node) ||
      !isa<FunctionType>(op.getFunctionType()))
    return false;
  Operation *exit = op.front().getTerminator();
  // Outside code has to free a memref that it gets, and a caller would not know
  // that one holds its tensor.
  auto isHandedOver = [&](Value value) {
    return isTaskValue(value) ||
           (holdsBuffer(value) && (isVisible(node) || mayReturnToBuffer(op)));
  };
  return llvm::none_of(exit->getOperands(), isHandedOver) &&
         llvm::none_of(op.getArguments(), isTaskValue) &&
         !mayReturnStackMemory(op);
}

/// Moves the body to a private function, which the calls beside it now name.
static FunctionOpInterface splitOffBody(const Node &node,
                                        SymbolTableCollection &symbols) {
  FunctionOpInterface stub = node.op;
  auto body = cast<FunctionOpInterface>(stub->cloneWithoutRegions());
  body.getFunctionBody().takeBody(stub.getFunctionBody());
  body.setName((stub.getName() + ".body").str());
  body.setPrivate();
  StringAttr name = symbols.getSymbolTable(stub->getParentOp())
                        .insert(body, stub->getIterator());
  for (auto [call, caller] : node.callers)
    call.setCalleeFromCallable(SymbolRefAttr::get(name));

  Block *entry = stub.addEntryBlock();
  OpBuilder builder = OpBuilder::atBlockEnd(entry);
  auto call = cast<CallOpInterface>(builder.clone(*node.callers[0].op));
  call->setLoc(stub.getLoc());
  call.getArgOperandsMutable().assign(entry->getArguments());
  builder.clone(*body.front().getTerminator())->setOperands(call->getResults());
  return body;
}

/// Whether a call of `node` has to know more than its type on tensors.
static bool hasOwnConvention(const Node &node, Functions &functions) {
  FunctionOpInterface op = node.op;
  const Function &function = *functions.lookup(op);
  if (function.keepsSignature)
    return false;
  BufferTypes types(functions);
  auto isSpecial = [&](Type type) {
    auto tensor = dyn_cast<TensorType>(type);
    return tensor && (!op.isPrivate() || op.isExternal()) &&
           (mayReturnArguments(node, functions) ||
            types.getAtBoundary(tensor, op) != types.getPlain(type));
  };
  auto hasLayout = [&](unsigned index) {
    return op.getArgAttr(
               index,
               bufferization::BufferizationDialect::kBufferLayoutAttrName) !=
           nullptr;
  };
  return function.writesArgument.any() ||
         llvm::any_of(llvm::seq(op.getNumArguments()), hasLayout) ||
         llvm::any_of(op.getArgumentTypes(), isSpecial) ||
         llvm::any_of(op.getResultTypes(), isSpecial);
}

/// An indirect call knows only the type of its callee. So a function with a
/// convention of its own is reached through a plain one.
static bool wrapFunctionValues(Operation *module, const FunctionGraph &graph,
                               Functions &functions,
                               SymbolTableCollection &symbols) {
  DenseSet<Operation *> special;
  for (Node *node : graph.getPostOrder())
    if (node->hasOtherUses && hasOwnConvention(*node, functions))
      special.insert(node->op);
  if (special.empty())
    return false;

  SmallVector<func::ConstantOp> addresses;
  module->walk([&](func::ConstantOp op) { addresses.push_back(op); });
  DenseMap<Operation *, func::FuncOp> wrappers;
  for (func::ConstantOp address : addresses) {
    auto target = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        address, address.getValueAttr());
    if (!special.contains(target))
      continue;
    func::FuncOp &wrapper = wrappers[target];
    if (!wrapper) {
      Location loc = target.getLoc();
      wrapper =
          func::FuncOp::create(loc, (target.getName() + ".indirect").str(),
                               target.getFunctionType());
      wrapper.setPrivate();
      symbols.getSymbolTable(target->getParentOp())
          .insert(wrapper, target->getIterator());
      OpBuilder builder = OpBuilder::atBlockEnd(wrapper.addEntryBlock());
      auto call =
          func::CallOp::create(builder, loc, target, wrapper.getArguments());
      func::ReturnOp::create(builder, loc, call.getResults());
    }
    address.setValue(wrapper.getName());
  }
  return !wrappers.empty();
}

FailureOr<Functions>
bufferize::chooseConventions(Operation *module, const Contents &contents,
                             const BufferizeOptions &options,
                             const Selection &selection) {
  SymbolTableCollection symbols;
  std::optional<FunctionGraph> graph(std::in_place, module);
  Functions functions(*graph, options, selection);
  if (wrapFunctionValues(module, *graph, functions, symbols))
    functions = Functions(graph.emplace(module), options, selection);

  DenseSet<Operation *> internal, withWork;
  bool hasSplit = false;
  for (Node *node : graph->getPostOrder()) {
    FunctionOpInterface op = node->op;
    if (usesTensors(op) ||
        (contents.hasMemRefs && !op.isExternal() &&
         llvm::any_of(op.getResultTypes(), llvm::IsaPred<BaseMemRefType>)))
      withWork.insert(op);
    if (!withWork.contains(op) || functions.lookup(op)->keepsSignature ||
        !canBeInternal(*node) ||
        (isVisible(*node) && !functions.lookup(op)->isCalledInLoop))
      continue;
    if (isVisible(*node)) {
      op = splitOffBody(*node, symbols);
      withWork.insert(op);
      hasSplit = true;
    }
    internal.insert(op);
    for (auto [call, caller] : node->callers)
      withWork.insert(caller->op);
  }

  if (hasSplit)
    functions = Functions(graph.emplace(module), options, selection);
  for (Function &function : functions) {
    function.isInternal = internal.contains(function.op);
    function.hasWork = withWork.contains(function.op);
    function.mayReturnArguments =
        mayReturnArguments(*graph->lookup(function.op), functions);
  }
  if (failed(handOverArguments(*graph, functions)))
    return failure();
  return functions;
}
