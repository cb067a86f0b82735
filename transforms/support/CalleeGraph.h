#ifndef BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H
#define BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H

#include "llvm/ADT/GraphTraits.h"

namespace mlir::braid {

/// The base of `llvm::GraphTraits` for a node with a vector of `callees`.
template <typename Node>
struct CalleeGraphTraits {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static Node *getEntryNode(Node *node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming): GraphTraits fixes the names.
  static Node **child_begin(Node *node) { return node->callees.begin(); }
  static Node **child_end(Node *node) { return node->callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H
