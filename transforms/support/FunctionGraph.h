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

  /// If `root` is a function, its calls are not followed: that would read all
  /// the symbols beside it.
  explicit FunctionGraph(Operation *root);

  /// For a client with another idea of what a call is. `findCallees` sees each
  /// op, and adds the functions that it leads to. Each makes an entry of
  /// `callers`, whose op is null unless it is a call; `hasOtherUses` is not
  /// set.
  using AddCallee = function_ref<void(Operation *callee)>;
  FunctionGraph(Operation *root,
                function_ref<void(Operation *op, AddCallee)> findCallees);

  /// The node of `function`, or null. In a graph built with `findCallees`, the
  /// ops outside any function have a node too, under null.
  Node *lookup(Operation *function) const { return byOp.lookup(function); }

  /// Callees come before their callers, except within a cycle.
  ArrayRef<Node *> getPostOrder() const { return order; }

private:
  void addFunctions(Operation *root);
  void sort();

  std::deque<Node> nodes;
  DenseMap<Operation *, Node *> byOp;
  SmallVector<Node *> order;
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_FUNCTIONGRAPH_H
