#include "Partitions.h"

#include "Slices.h"
#include "braid/transforms/support/Walk.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using tensor::ExtractSliceOp;
using tensor::InsertSliceOp;

/// The most insertions in a chain, since all their slices are compared.
static constexpr size_t maxChainLength = 16;

/// Returns the insertion into the result of `insert`, if nothing else uses it.
static InsertSliceOp getNext(InsertSliceOp insert) {
  if (!insert->hasOneUse())
    return nullptr;
  auto next = dyn_cast<InsertSliceOp>(*insert->user_begin());
  return next && next.getDest() == insert.getResult() &&
                 next->getBlock() == insert->getBlock()
             ? next
             : nullptr;
}

InsertSliceOp bufferize::findChainStart(InsertSliceOp insert) {
  InsertSliceOp start = insert;
  for (size_t length = 1; length < maxChainLength; ++length) {
    auto previous = start.getDest().getDefiningOp<InsertSliceOp>();
    if (!previous || getNext(previous) != start ||
        !areDisjointSlices(previous, insert))
      break;
    start = previous;
  }
  return start;
}

static SmallVector<Partition::Member, 0> findChain(InsertSliceOp insert) {
  SmallVector<Partition::Member, 0> chain;
  auto isClear = [&](const Partition::Member &earlier) {
    return areDisjointSlices(earlier.op, insert);
  };
  for (;
       insert && chain.size() < maxChainLength && llvm::all_of(chain, isClear);
       insert = getNext(insert))
    chain.push_back({insert, nullptr});
  return chain;
}

/// Takes as many of the last `extractions` as fit the chain from `start`.
static Partition match(ArrayRef<ExtractSliceOp> extractions,
                       InsertSliceOp start) {
  Partition partition{{}, findChain(start)};
  SmallVector<Partition::Member *> insertionOf;
  for (ExtractSliceOp extract : llvm::reverse(extractions)) {
    Partition::Member *same =
        llvm::find_if(partition.insertions, [&](const auto &insertion) {
          return !areDisjointSlices(extract, insertion.op);
        });
    if (same == partition.insertions.end())
      same = nullptr;
    else if (isInverse(extract, same->op))
      same->lead = extract;
    else
      break;
    insertionOf.push_back(same);
  }
  for (auto [extract, same] :
       llvm::zip_equal(extractions.take_back(insertionOf.size()),
                       llvm::reverse(insertionOf)))
    partition.extractions.push_back(
        {ExtractSliceOp(extract), same ? same->lead : nullptr});
  return partition;
}

DenseMap<Operation *, Partition>
bufferize::findPartitions(Operation *function, const Semantics &semantics,
                          const DenseMap<Operation *, Operation *> &pairs) {
  DenseMap<Operation *, Partition> partitions;
  // For each tensor, its latest uses while they are extractions in one block.
  DenseMap<Value, SmallVector<ExtractSliceOp, 2>> runs;
  auto takeRun = [&](Value whole, Block *block) {
    auto run = std::exchange(runs[whole], {});
    if (!run.empty() && run.back()->getBlock() != block)
      run.clear();
    return run;
  };

  walkAhead(function, [&](Operation *op) {
    if (auto extract = dyn_cast<ExtractSliceOp>(op)) {
      auto run = takeRun(extract.getSource(), op->getBlock());
      run.push_back(extract);
      runs[extract.getSource()] = std::move(run);
      return;
    }
    auto insert = dyn_cast<InsertSliceOp>(op);
    for (OpOperand &use : op->getOpOperands())
      if (runs.contains(use.get()) && semantics.getAccess(use).touches &&
          !(insert && &use == &insert.getDestMutable()))
        runs.erase(use.get());
    if (!insert || !runs.contains(insert.getDest()))
      return;

    Partition partition =
        match(takeRun(insert.getDest(), op->getBlock()), insert);
    // A pair keeps the tensor in use until its own insertion.
    bool endsHere = llvm::all_of(partition.extractions, [&](auto extraction) {
      Operation *partner = pairs.lookup(extraction.op);
      return !partner || partner == op;
    });
    if (!endsHere || partition.extractions.empty() ||
        partition.extractions.size() + partition.insertions.size() < 3)
      return;
    Operation *first = partition.extractions.front().op;
    partitions[first] = std::move(partition);
  });
  return partitions;
}
