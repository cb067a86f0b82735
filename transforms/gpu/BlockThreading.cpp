#include "BlockThreading.h"

#include "Tokens.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::braid::gpu_detail {

namespace {

/// A branch from one block to another, and the work pending on it.
struct PendingEdge {
  Operation *branch;
  unsigned successor;
  Chains pending;
};

/// Visits the blocks in reverse post-order, so that the arguments of each are
/// decided when all its forward edges are known.
class BlockThreader {
public:
  BlockThreader(Region &region, Synchronizer &sync)
      : region(region), sync(sync), loops(dominance.getDomTree(&region)) {}

  void run(const Plan &plan, ThreadOpsFn threadOps);

private:
  Chains enterBlock(Block *block);
  void leaveBlock(Block *block, Chains pending);
  void passAlong(PendingEdge edge, const Chains &carried);

  Region &region;
  Synchronizer &sync;
  DominanceInfo dominance;
  CFGLoopInfo loops;
  DenseMap<CFGLoop *, Summary> loopSummaries;
  /// The edges seen so far into each block that has not been entered.
  DenseMap<Block *, SmallVector<PendingEdge, 2>> waiting;
  /// The chains that each entered block takes as arguments.
  DenseMap<Block *, Chains> carriedInto;
};

void BlockThreader::run(const Plan &plan, ThreadOpsFn threadOps) {
  llvm::SetVector<Block *> order;
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front()))
    order.insert(block);
  for (Block &block : region) {
    order.insert(&block);
    for (CFGLoop *loop = loops.getLoopFor(&block); loop;
         loop = loop->getParentLoop())
      loopSummaries[loop].include(plan.blocks.at(&block));
  }
  for (Block *block : order) {
    Chains pending = enterBlock(block);
    threadOps(*block, pending, loops.getLoopFor(block) != nullptr);
    leaveBlock(block, std::move(pending));
  }
}

/// Decides which chains `block` takes as arguments.
Chains BlockThreader::enterBlock(Block *block) {
  SmallVector<PendingEdge, 2> edges = std::move(waiting[block]);
  Chains &carried = carriedInto[block];
  if (edges.empty())
    return {};
  bool seenAll = llvm::hasNItems(block->getPredecessors(), edges.size());
  if (seenAll &&
      llvm::all_of(llvm::drop_begin(edges), [&](const PendingEdge &edge) {
        return edge.pending == edges.front().pending;
      }))
    return std::move(edges.front().pending);

  if (llvm::all_of(block->getUsers(), canPassTokens)) {
    Footprint repeated;
    if (loops.isLoopHeader(block)) {
      const Summary &loop = loopSummaries[loops.getLoopFor(block)];
      carried = loop.pending;
      repeated = loop.footprint;
    }
    for (const PendingEdge &edge : edges) {
      // Work that the loop would only wait for is waited for before it.
      Chains rest = edge.pending;
      carried.addExpected(rest.split(carried.getFootprint()));
      rest.split(repeated);
      carried.addExpected(rest);
    }
  }
  Operation *carrier = edges.front().branch;
  for (PendingEdge &edge : edges)
    passAlong(std::move(edge), carried);
  for (unsigned i = 0; i < carried.size(); ++i)
    block->addArgument(gpu::AsyncTokenType::get(carrier->getContext()),
                       carrier->getLoc());
  return sync.unpackTokens(carrier, carried,
                           block->getArguments().take_back(carried.size()));
}

void BlockThreader::leaveBlock(Block *block, Chains pending) {
  Operation *branch = block->getTerminator();
  if (!canPassTokens(branch))
    sync.wait(branch, pending.takeAll(), kNotCarried);
  sync.joinEach(branch, pending);
  for (auto [index, successor] : llvm::enumerate(branch->getSuccessors())) {
    PendingEdge edge = {branch, static_cast<unsigned>(index), pending};
    if (auto entered = carriedInto.find(successor);
        entered != carriedInto.end())
      passAlong(std::move(edge), entered->second);
    else
      waiting[successor].push_back(std::move(edge));
  }
}

void BlockThreader::passAlong(PendingEdge edge, const Chains &carried) {
  if (edge.pending.empty() && carried.empty())
    return;
  // Waits and joins must happen on this edge alone.
  llvm::SmallDenseSet<unsigned> filled;
  bool needsOps = llvm::any_of(edge.pending, [&](const Chain &chain) {
    std::optional<unsigned> index = carried.find(chain.footprint);
    return !index || !filled.insert(*index).second ||
           isEvent(chain.tokens.front());
  });
  if (edge.branch->getNumSuccessors() > 1 &&
      (needsOps || filled.size() != carried.size())) {
    edge.branch =
        &splitEdge(edge.branch->getBlockOperands()[edge.successor])->back();
    edge.successor = 0;
  }
  SmallVector<Value> tokens =
      sync.packTokens(edge.branch, std::move(edge.pending), carried);
  cast<BranchOpInterface>(edge.branch)
      .getSuccessorOperands(edge.successor)
      .append(tokens);
}

} // namespace

void threadBlocks(Region &region, const Plan &plan, Synchronizer &sync,
                  ThreadOpsFn threadOps) {
  BlockThreader(region, sync).run(plan, threadOps);
}

} // namespace mlir::braid::gpu_detail
