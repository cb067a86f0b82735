#include "braid/transforms/support/FunctionGraph.h"

#include "braid/transforms/support/CalleeGraph.h"
#include "braid/transforms/support/Walk.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::braid;
using Node = FunctionGraph::Node;

template <>
struct llvm::GraphTraits<Node *> : CalleeGraphTraits<Node> {};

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
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Node *node = nodes.lookup(symbols.lookupNearestSymbolFrom(op, name)))
        node->hasOtherUses = true;
    });
  });
}

FunctionGraph::FunctionGraph(Operation *root) {
  Node entry{nullptr};
  DenseMap<Operation *, Node *> byOp;
  walkAhead(root, [&](FunctionOpInterface op) {
    entry.callees.push_back(byOp[op] = &nodes.emplace_back(Node{op}));
  });
  findUses(root, byOp);

  unsigned component = 0;
  for (auto scc = llvm::scc_begin(&entry); !scc.isAtEnd(); ++scc, ++component)
    for (Node *node : *scc) {
      node->isRecursive = scc.hasCycle();
      node->component = component;
      order.push_back(node);
    }
  order.pop_back();
}
