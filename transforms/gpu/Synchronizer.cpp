#include "Synchronizer.h"

#include "Tokens.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "braid-gpu-async"

namespace mlir::braid::gpu_detail {

bool isEvent(Value token) {
  if (Operation *op = token.getDefiningOp())
    return isa<AwaitOpInterface>(op);
  return isa<TaskOpInterface>(token.getParentBlock()->getParentOp());
}

/// Chains that have forked from one may meet again.
static SmallVector<Value> getDistinct(ArrayRef<Value> tokens) {
  return llvm::to_vector(
      llvm::SmallSetVector<Value, 4>(tokens.begin(), tokens.end()));
}

void Synchronizer::noteStockFault(Operation *op, StringRef what) {
  if (!stockFault)
    stockFault = {op->getLoc(), what};
}

void Synchronizer::wait(Operation *op, const Chain &chain, StringRef reason) {
  if (chain.tokens.empty())
    return;
  OpBuilder builder(op);
  createHostWait(builder, op->getLoc(), getDistinct(chain.tokens));
  LLVM_DEBUG(llvm::dbgs() << op->getLoc() << ": the host waits for "
                          << chain.tokens.size() << " tokens: " << reason
                          << "\n");
  if (remarks)
    emitRemark(op->getLoc()) << "the host waits: " << reason;
}

Value Synchronizer::join(Operation *op, ArrayRef<Value> all) {
  SmallVector<Value> distinct = getDistinct(all);
  ArrayRef<Value> tokens = distinct;
  if (forStock && tokens.size() > 1) {
    wait(op, {{}, SmallVector<Value, 1>(tokens.drop_back())},
         "stock lowering leaks a stream that joins another");
    return tokens.back();
  }
  if (tokens.size() == 1 && !isEvent(tokens.front()))
    return tokens.front();
  if (!llvm::all_of(tokens, isEvent))
    noteStockFault(op, "leak a stream that joins another here");
  OpBuilder builder(op);
  return createJoin(builder, op->getLoc(), tokens);
}

void Synchronizer::joinEach(Operation *op, Chains &pending) {
  for (Chain &chain : pending)
    if (chain.tokens.size() > 1)
      chain.tokens = {join(op, chain.tokens)};
}

SmallVector<Value> Synchronizer::packTokens(Operation *op, Chains pending,
                                            const Chains &carried) {
  SmallVector<Chain, 0> sorted(carried.size() + 1);
  for (Chain &chain : pending) {
    SmallVector<unsigned, 2> cover = carried.findCover(chain.footprint);
    if (cover.empty())
      cover.push_back(carried.size());
    for (unsigned index : llvm::drop_begin(cover))
      sorted[index].merge(chain);
    sorted[cover.front()].merge(std::move(chain));
  }
  wait(op, sorted.pop_back_val(), kNotCarried);
  return llvm::map_to_vector(
      sorted, [&](const Chain &chain) { return join(op, chain.tokens); });
}

Chains Synchronizer::unpackTokens(Operation *carrier, Chains carried,
                                  ValueRange tokens) {
  for (auto [chain, token] : llvm::zip_equal(carried, tokens))
    chain.tokens = {token};
  if (carried.empty())
    return carried;
  LLVM_DEBUG(llvm::dbgs() << carrier->getLoc() << ": " << carrier->getName()
                          << " carries " << carried.size() << " chains\n");
  noteStockFault(carrier,
                 "take a stream that is carried through here for an event");
  return carried;
}

} // namespace mlir::braid::gpu_detail
