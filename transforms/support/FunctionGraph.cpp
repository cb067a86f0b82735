#include "braid/transforms/support/FunctionGraph.h"

#include "braid/transforms/support/CalleeGraph.h"
#include "braid/transforms/support/SymbolReferences.h"
#include "braid/transforms/support/Walk.h"

using namespace mlir;
using namespace mlir::braid;
using Node = FunctionGraph::Node;

Operation *braid::resolveDirectCall(Operation *op,
                                    SymbolTableCollection &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                   : SymbolRefAttr();
  return name ? symbols.lookupNearestSymbolFrom(op, name) : nullptr;
}

static void findUses(Operation *root,
                     const DenseMap<Operation *, Node *> &nodes) {
  SymbolTableCollection symbols;
  SymbolReferenceFinder references;
  walkAhead(root, [&](Operation *op) {
    Node *callee = nodes.lookup(resolveDirectCall(op, symbols));
    Node *caller =
        callee ? nodes.lookup(op->getParentOfType<FunctionOpInterface>())
               : nullptr;
    if (caller) {
      caller->callees.push_back(callee);
      if (caller->op->getParentOp() == callee->op->getParentOp())
        return callee->callers.push_back({cast<CallOpInterface>(op), caller});
    }
    // Looking at attributes is slow, and with one function tells nothing new.
    if (nodes.size() == 1 && !isa<SymbolUserOpInterface>(op))
      return;
    references.forEachIn(op, [&](SymbolRefAttr name) {
      if (Node *node = nodes.lookup(symbols.lookupNearestSymbolFrom(op, name)))
        node->hasOtherUses = true;
    });
  });
}

void FunctionGraph::addFunctions(Operation *root) {
  walkAhead(root, [&](FunctionOpInterface op) {
    byOp[op] = &nodes.emplace_back(Node{op});
  });
}

void FunctionGraph::sort() {
  Node entry{nullptr};
  for (Node &node : nodes)
    if (node.op)
      entry.callees.push_back(&node);
  unsigned component = 0;
  forEachComponent(entry, [&](ArrayRef<Node *> members, bool isCycle) {
    for (Node *node : members) {
      node->isRecursive = isCycle;
      node->component = component;
      order.push_back(node);
    }
    ++component;
  });
  order.pop_back();
}

FunctionGraph::FunctionGraph(Operation *root) {
  addFunctions(root);
  if (!isa<FunctionOpInterface>(root))
    findUses(root, byOp);
  sort();
}

FunctionGraph::FunctionGraph(
    Operation *root, function_ref<void(Operation *, AddCallee)> findCallees) {
  addFunctions(root);
  byOp[nullptr] = &nodes.emplace_back(Node{nullptr});
  walkAhead(root, [&](Operation *op) {
    findCallees(op, [&](Operation *function) {
      Node *caller = lookup(op->getParentOfType<FunctionOpInterface>());
      Node *callee = function ? lookup(function) : nullptr;
      if (!caller || !callee)
        return;
      caller->callees.push_back(callee);
      callee->callers.push_back({dyn_cast<CallOpInterface>(op), caller});
    });
  });
  sort();
}
