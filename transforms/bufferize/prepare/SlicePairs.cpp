#include "SlicePairs.h"

#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <unordered_map>
#include <unordered_set>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static size_t hashSlice(Block *block, Value whole,
                        OffsetSizeAndStrideOpInterface slice) {
  llvm::hash_code hash = llvm::hash_combine(block, whole);
  for (OpFoldResult offset : slice.getMixedOffsets()) {
    std::optional<int64_t> constant = getConstantIntValue(offset);
    hash = constant ? llvm::hash_combine(hash, *constant)
                    : llvm::hash_combine(hash, offset.getOpaqueValue());
  }
  return hash;
}

void bufferize::sinkExtractions(Operation *function) {
  // Two slices with one hash cost a needless op, nothing worse.
  std::unordered_set<size_t> inserted;
  SmallVector<tensor::ExtractSliceOp> extractions;
  walkAhead(function, [&](Operation *op) {
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(op))
      extractions.push_back(extract);
    else if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
      inserted.insert(hashSlice(op->getBlock(), insert.getDest(), insert));
  });

  // A slice of a slice goes first, and takes its source along.
  for (tensor::ExtractSliceOp extract : llvm::reverse(extractions)) {
    llvm::SmallDenseMap<Block *, Value> repeats;
    for (OpOperand &use : llvm::make_early_inc_range(extract->getUses())) {
      Block *block = use.getOwner()->getBlock();
      while (block->getParent() != extract->getParentRegion() &&
             !inserted.count(hashSlice(block, extract.getSource(), extract)))
        block = block->getParentOp()->getBlock();
      if (block->getParent() == extract->getParentRegion())
        continue;
      Value &repeat = repeats[block];
      if (!repeat)
        repeat = OpBuilder::atBlockBegin(block).clone(*extract)->getResult(0);
      use.set(repeat);
    }
    if (!repeats.empty() && extract->use_empty())
      extract.erase();
  }
}

DenseMap<Operation *, Operation *>
bufferize::findSlicePairs(Operation *function) {
  DenseMap<Operation *, Operation *> pairs;
  std::unordered_map<size_t, SmallVector<tensor::ExtractSliceOp, 1>> unpaired;
  walkAhead(function, [&](OffsetSizeAndStrideOpInterface op) {
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(*op))
      unpaired[hashSlice(op->getBlock(), extract.getSource(), op)].push_back(
          extract);
    std::optional<Insertion> insertion = matchInsertion(op);
    if (!insertion)
      return;
    Value dest = insertion->dest->get();
    Block *block = getInsertionBlock(op);
    auto &candidates = unpaired[hashSlice(block, dest, op)];
    auto found = llvm::find_if(llvm::reverse(candidates), [&](auto extract) {
      return extract.getSource() == dest && extract->getBlock() == block &&
             isInverse(extract, op);
    });
    if (found == candidates.rend())
      return;
    pairs[op] = *found;
    pairs[*found] = op;
    candidates.erase(std::prev(found.base()));
  });
  return pairs;
}
