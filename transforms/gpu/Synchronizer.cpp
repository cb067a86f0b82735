#include "Synchronizer.h"

#include "Tokens.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "braid-gpu-async"

namespace mlir::braid::gpu_detail {

bool isEvent(Value token) {
  if (Operation *op = token.getDefiningOp())
    return isa<AwaitOpInterface>(op);
  return isa<TaskOpInterface>(token.getParentBlock()->getParentOp());
}

void Synchronizer::noteStockFault(Operation *op, StringRef what) {
  if (!stockFault)
    stockFault = {op->getLoc(), what};
}

void Synchronizer::wait(Operation *op, const Chain &chain, StringRef reason) {
  if (chain.tokens.empty())
    return;
  OpBuilder builder(op);
  createHostWait(builder, op->getLoc(), chain.tokens);
  LLVM_DEBUG(llvm::dbgs() << op->getLoc() << ": the host waits for "
                          << chain.tokens.size() << " tokens: " << reason
                          << "\n");
  if (remarks)
    emitRemark(op->getLoc()) << "the host waits: " << reason;
}

Value Synchronizer::join(Operation *op, ArrayRef<Value> tokens) {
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
    unsigned index = carried.find(chain.footprint).value_or(carried.size());
    sorted[index].merge(std::move(chain));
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
