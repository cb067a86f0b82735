#include "braid/transforms/inline/Likelihood.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::braid::inlining {

/// An edge is cold if another has over this many times its weight.
static constexpr float kColdRatio = 50;
/// Many branches in a row do not make a block cold.
static constexpr float kLeastLikelihood = 1e-6F;

static bool endsExecution(Block *block) {
  return !block->empty() &&
         (isa<LLVM::LandingpadOp>(block->front()) ||
          block->back().getName().stripDialect() == "unreachable");
}

void BlockLikelihoods::propagate(Block *block) {
  Node &node = nodes.find(block)->second;
  node.isDone = true;
  if (node.isDeadEnd)
    node.likelihood = 0;
  if (node.likelihood == 0 || block->hasNoSuccessors())
    return;

  SmallVector<float> weights(block->getNumSuccessors(), 1);
  if (auto branch = dyn_cast<WeightedBranchOpInterface>(block->back()))
    for (auto [weight, given] : llvm::zip(weights, branch.getWeights()))
      weight = static_cast<float>(static_cast<uint32_t>(given)) + 1;
  // A loop is left sooner or later, so an exit takes nothing from its body.
  auto leavesLoop = [&](Block *next) {
    return node.cycle && nodes.lookup(next).cycle != node.cycle;
  };
  float total = 0, most = 0;
  for (auto [next, weight] : llvm::zip(block->getSuccessors(), weights)) {
    if (nodes.lookup(next).isDeadEnd || leavesLoop(next))
      continue;
    total += weight;
    most = std::max(most, weight);
  }
  for (auto [next, weight] : llvm::zip(block->getSuccessors(), weights)) {
    Node &target = nodes.find(next)->second;
    if (target.isDone || target.isDeadEnd ||
        (!leavesLoop(next) && weight * kColdRatio < most))
      continue;
    float share = leavesLoop(next) ? 1 : weight / total;
    target.likelihood = std::clamp(target.likelihood + node.likelihood * share,
                                   kLeastLikelihood, 1.0F);
  }
}

BlockLikelihoods::BlockLikelihoods(Block &entry) {
  if (entry.hasNoSuccessors()) {
    alwaysRuns = endsExecution(&entry) ? nullptr : &entry;
    return;
  }
  unsigned cycles = 0;
  // Successors come first.
  for (auto scc = llvm::scc_begin(&entry); !scc.isAtEnd(); ++scc) {
    unsigned cycle = scc.hasCycle() ? ++cycles : 0;
    for (Block *block : *scc) {
      bool isDeadEnd = endsExecution(block) ||
                       (!cycle && !block->hasNoSuccessors() &&
                        llvm::all_of(block->getSuccessors(), [&](Block *next) {
                          return nodes.lookup(next).isDeadEnd;
                        }));
      nodes[block] = {0, cycle, isDeadEnd, false};
    }
  }
  nodes[&entry].likelihood = 1;
  for (Block *block : llvm::ReversePostOrderTraversal<Block *>(&entry))
    propagate(block);
}

} // namespace mlir::braid::inlining
