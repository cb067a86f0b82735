#include "braid/transforms/inline/CallOrder.h"

#include "braid/transforms/support/CalleeGraph.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "braid-inline"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::inlining;

namespace {
struct Node {
  Function *function = nullptr;
  SmallVector<Node *, 2> callees;
  unsigned postOrder = 0;
  unsigned level = 0;
};
} // namespace

template <>
struct llvm::GraphTraits<Node *> : mlir::braid::CalleeGraphTraits<Node> {};

static bool isNeverCopied(const Node *node) {
  return node->function->cutsCycle || node->function->isNoInline;
}

/// Returns the nodes below `start`, callees first.
static std::vector<Node *> getPostOrder(Node &start) {
  std::vector<Node *> order;
  llvm::append_range(order, llvm::post_order(&start));
  order.pop_back();
  return order;
}

/// Returns whether there is any cycle.
static bool markCycles(Node &start) {
  bool found = false;
  forEachComponent(start, [&](ArrayRef<Node *> members, bool isCycle) {
    found |= isCycle;
    for (Node *node : members) {
      if (Function *function = node->function) {
        function->mayRecur = isCycle;
        function->cutsCycle &= isCycle;
      }
    }
  });
  return found;
}

/// Any indirect call may lead to any function whose address is taken.
static void markPointerCycles(Node &start) {
  Node pointer;
  SmallVector<Node *> callers;
  for (Node *node : start.callees) {
    if (node->function->isAddressTaken)
      pointer.callees.push_back(node);
    if (node->function->summary.hasIndirectCalls)
      callers.push_back(node);
  }
  for (Node *node : callers)
    node->callees.push_back(&pointer);
  forEachComponent(pointer, [](ArrayRef<Node *> members, bool isCycle) {
    for (Node *node : members)
      if (isCycle && node->function)
        node->function->mayRecur = true;
  });
  for (Node *node : callers)
    node->callees.pop_back();
}

/// Every cycle has an edge that points back in the search, so cutting one end
/// of each such edge leaves none.
static void cutCycles(ArrayRef<Node *> postOrder) {
  for (auto [position, node] : llvm::enumerate(postOrder))
    node->postOrder = position;
  for (Node *caller : postOrder) {
    for (Node *callee : caller->callees) {
      if (callee->postOrder < caller->postOrder || isNeverCopied(caller) ||
          isNeverCopied(callee))
        continue;
      Node *cut = callee->function->isAlwaysInline ? caller : callee;
      cut->function->cutsCycle = true;
      LLVM_DEBUG(llvm::dbgs() << "a cycle of calls is cut at "
                              << cut->function->name << "\n");
    }
  }
}

/// A call that closes a cycle adds nothing.
static void estimateFrequencies(ArrayRef<Function *> topDown, size_t count) {
  // Over a long chain of calls, the product would mean nothing.
  constexpr float kMost = 1e4;
  std::vector<float> incoming(count);
  for (Function *function : topDown) {
    bool isEntry = !function->isDiscardable || function->isAddressTaken;
    function->frequency =
        std::clamp(incoming[function->index] + isEntry, 1.0F, kMost);
    for (const CallSite &site : function->summary.calls)
      if (site.callee)
        incoming[site.callee->index] +=
            function->frequency * site.nesting.getFrequency();
  }
}

CallOrder mlir::braid::inlining::orderCalls(CallGraph &graph,
                                            uint64_t largeCost) {
  std::vector<Node> nodes(graph.getFunctions().size());
  Node start;
  for (auto [node, function] : llvm::zip_equal(nodes, graph.getFunctions())) {
    if (!function.body)
      continue;
    node.function = &function;
    start.callees.push_back(&node);
    for (const CallSite &site : function.summary.calls)
      if (site.callee && site.callee->body)
        node.callees.push_back(&nodes[site.callee->index]);
  }
  // Searching from the entry points cuts each cycle where it is entered.
  std::stable_partition(
      start.callees.begin(), start.callees.end(),
      [](Node *node) { return !node->function->isDiscardable; });

  CallOrder order;
  std::vector<Node *> postOrder = getPostOrder(start);
  for (Node *node : llvm::reverse(postOrder))
    order.topDown.push_back(node->function);
  estimateFrequencies(order.topDown, nodes.size());

  bool hasCycles = markCycles(start);
  // A cut costs nothing at a function that is too large to copy anyway.
  for (Node *node : postOrder)
    if (Function *function = node->function; function->mayRecur &&
                                             !function->isAlwaysInline &&
                                             function->summary.cost > largeCost)
      function->cutsCycle = true;
  markPointerCycles(start);
  for (Node *node : postOrder)
    llvm::erase_if(node->callees, isNeverCopied);
  if (hasCycles)
    cutCycles(getPostOrder(start));
  for (Node *node : postOrder)
    llvm::erase_if(node->callees, isNeverCopied);
  if (hasCycles)
    postOrder = getPostOrder(start);

  for (Node *node : postOrder) {
    for (Node *callee : node->callees)
      node->level = std::max(node->level, callee->level + 1);
    if (node->level == order.levels.size())
      order.levels.emplace_back();
    order.levels[node->level].push_back(node->function);
  }
  return order;
}
