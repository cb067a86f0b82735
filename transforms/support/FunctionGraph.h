#ifndef BRAID_TRANSFORMS_SUPPORT_FUNCTIONGRAPH_H
#define BRAID_TRANSFORMS_SUPPORT_FUNCTIONGRAPH_H

#include "mlir/Interfaces/FunctionInterfaces.h"

#include <deque>

namespace mlir::braid {

/// The function that `op` calls by name, or null.
Operation *resolveDirectCall(Operation *op, SymbolTableCollection &symbols);

/// The direct calls between the functions under an op, as they are when the
/// graph is built.
class FunctionGraph {
public:
  struct Node;
  struct Call {
    CallOpInterface op;
    Node *caller;
  };
  struct Node {
    FunctionOpInterface op;
    SmallVector<Node *> callees = {};
    /// The calls from the function's own symbol table.
    SmallVector<Call> callers = {};
    /// Something else names the function.
    bool hasOtherUses = false;
    bool isRecursive = false;
    /// The same for all functions of one cycle.
    unsigned component = 0;
  };

  explicit FunctionGraph(Operation *root);

  /// Callees come before their callers, except within a cycle.
  ArrayRef<Node *> getPostOrder() const { return order; }

private:
  std::deque<Node> nodes;
  SmallVector<Node *> order;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_FUNCTIONGRAPH_H
