#ifndef BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H
#define BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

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

/// Calls `visit(nodes, isCycle)` on each strongly connected component that
/// `entry` reaches, callees first.
template <typename Node, typename Callback>
void forEachComponent(Node &entry, Callback visit) {
  using Components = llvm::scc_iterator<Node *, CalleeGraphTraits<Node>>;
  for (auto scc = Components::begin(&entry); !scc.isAtEnd(); ++scc)
    visit(*scc, scc.hasCycle());
}

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_CALLEEGRAPH_H
