#include "Functions.h"

#include "Markers.h"
#include "braid/transforms/support/CalleeGraph.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/SCCIterator.h"

#include <deque>

using namespace mlir;
using namespace mlir::braid::bufferize;

namespace {
struct Node {
  FunctionOpInterface op;
  SmallVector<Node *> callees = {};
  SmallVector<std::pair<CallOpInterface, Node *>> callers = {};
  bool isRecursive = false, isCalledInLoop = false, hasOtherUses = false;
  bool hasWork = false;
};
} // namespace

template <>
struct llvm::GraphTraits<Node *> : mlir::braid::CalleeGraphTraits<Node> {};

static Operation *resolveCall(Operation *op, SymbolTableCollection &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                   : SymbolRefAttr();
  return name ? symbols.lookupNearestSymbolFrom(op, name) : nullptr;
}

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

static bool canBeInternal(const Node &node) {
  FunctionOpInterface op = node.op;
  if (node.isRecursive || node.callers.empty() ||
      !op.getFunctionBody().hasOneBlock() ||
      !isa<FunctionType>(op.getFunctionType()))
    return false;
  Operation *exit = op.front().getTerminator();
  auto isHandedOver = [](Value value) {
    return isTaskValue(value) || holdsBuffer(value);
  };
  return exit->hasTrait<OpTrait::ReturnLike>() &&
         exit->getOperandTypes() == op.getResultTypes() &&
         llvm::none_of(exit->getOperands(), isHandedOver) &&
         llvm::none_of(op.getArguments(), isTaskValue) && node.hasWork &&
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
  auto call = cast<CallOpInterface>(builder.clone(*node.callers[0].first));
  call->setLoc(stub.getLoc());
  call.getArgOperandsMutable().assign(entry->getArguments());
  builder.clone(*body.front().getTerminator())->setOperands(call->getResults());
  return body;
}

static void findUses(Operation *module, SymbolTableCollection &symbols,
                     const DenseMap<Operation *, Node *> &nodes) {
  braid::walkAhead(module, [&](Operation *op) {
    Node *callee = nodes.lookup(resolveCall(op, symbols));
    Node *caller =
        callee ? nodes.lookup(op->getParentOfType<FunctionOpInterface>())
               : nullptr;
    if (caller) {
      caller->callees.push_back(callee);
      // A call from another symbol table could not name a private body.
      if (caller->op->getParentOp() == callee->op->getParentOp())
        return callee->callers.push_back({cast<CallOpInterface>(op), caller});
    }
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Node *node = nodes.lookup(symbols.lookupNearestSymbolFrom(op, name)))
        node->hasOtherUses = true;
    });
  });
}

static Function describe(FunctionOpInterface op) {
  using bufferization::BufferizationDialect;
  Function function{op};
  function.aliasedArgument.resize(op.getNumResults());
  for (unsigned i : llvm::seq(op.getNumArguments())) {
    auto writable = op.getArgAttrOfType<BoolAttr>(
        i, BufferizationDialect::kWritableAttrName);
    auto access = op.getArgAttrOfType<StringAttr>(
        i, BufferizationDialect::kBufferAccessAttrName);
    function.writesArgument.push_back(
        (writable && writable.getValue()) ||
        (access && access.getValue().ends_with("write")));
  }
  return function;
}

static bool hasOwnConvention(FunctionOpInterface op) {
  return op.getArgAttrsAttr() &&
         (describe(op).writesArgument.any() ||
          llvm::any_of(llvm::seq(op.getNumArguments()), [&](unsigned index) {
            return op.getArgAttr(index, bufferization::BufferizationDialect::
                                            kBufferLayoutAttrName) != nullptr;
          }));
}

/// An indirect call knows only the type of its callee, and not the attributes.
/// So a function that has any is reached through a plain one. Returns those.
static SmallVector<func::FuncOp>
wrapFunctionValues(Operation *module, SymbolTableCollection &symbols) {
  SmallVector<func::ConstantOp> addresses;
  module->walk([&](func::ConstantOp op) { addresses.push_back(op); });
  DenseMap<Operation *, func::FuncOp> wrappers;
  SmallVector<func::FuncOp> added;
  for (func::ConstantOp address : addresses) {
    auto target = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        address, address.getValueAttr());
    if (!hasOwnConvention(target))
      continue;
    func::FuncOp &wrapper = wrappers[target];
    if (!wrapper) {
      Location loc = target.getLoc();
      wrapper = added.emplace_back(
          func::FuncOp::create(loc, (target.getName() + ".indirect").str(),
                               target.getFunctionType()));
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
  return added;
}

Functions::Functions(Operation *module) {
  SmallVector<FunctionOpInterface> ops;
  braid::walkAhead(module, [&](FunctionOpInterface op) { ops.push_back(op); });
  if (llvm::any_of(ops, hasOwnConvention))
    llvm::append_range(ops, wrapFunctionValues(module, symbols));

  Node root{nullptr};
  std::deque<Node> storage;
  DenseMap<Operation *, Node *> nodes;
  for (FunctionOpInterface op : ops)
    root.callees.push_back(nodes[op] = &storage.emplace_back(Node{op}));
  // One function alone is never internal, and looking at attributes is slow.
  if (nodes.size() > 1)
    findUses(module, symbols, nodes);

  SmallVector<Node *> order;
  for (auto scc = llvm::scc_begin(&root); !scc.isAtEnd(); ++scc)
    for (Node *node : *scc) {
      node->isRecursive = scc.hasCycle();
      order.push_back(node);
    }
  order.pop_back();
  LoopFinder loops;
  for (Node *node : llvm::reverse(order))
    node->isCalledInLoop = llvm::any_of(node->callers, [&](auto &caller) {
      return caller.second->isCalledInLoop || loops.isInLoop(caller.first);
    });

  auto add = [&](FunctionOpInterface op, const Node &node, bool isInternal,
                 bool isCalledInLoop) {
    indices[op] = functions.size();
    Function &function = functions.emplace_back(describe(op));
    function.isInternal = isInternal;
    function.isCalledInLoop = isCalledInLoop;
    function.hasWork = node.hasWork;
    if (isInternal)
      for (auto [call, caller] : node.callers)
        caller->hasWork = true;
  };
  for (Node *node : order) {
    node->hasWork |= usesTensors(node->op);
    bool isVisible = node->hasOtherUses || !node->op.isPrivate();
    if ((isVisible && !node->isCalledInLoop) || !canBeInternal(*node)) {
      add(node->op, *node, /*isInternal=*/false, node->isCalledInLoop);
      continue;
    }
    add(isVisible ? splitOffBody(*node, symbols) : node->op, *node,
        /*isInternal=*/true, node->isCalledInLoop);
    if (isVisible)
      add(node->op, *node, /*isInternal=*/false, /*isCalledInLoop=*/false);
  }
}

Function *Functions::getCallee(Operation *op) {
  auto found = indices.find(resolveCall(op, symbols));
  return found == indices.end() ? nullptr : &functions[found->second];
}
