// A walk over IR that has outgrown the cache spends most of its time waiting
// for the next op. These wait about a third as long.

#ifndef BRAID_TRANSFORMS_SUPPORT_WALK_H
#define BRAID_TRANSFORMS_SUPPORT_WALK_H

#include "mlir/IR/Operation.h"
#include "llvm/Support/Compiler.h"

namespace mlir::braid {

/// Ops lie in memory roughly in the order in which they were made, which is
/// mostly that of the text, but too unevenly for the processor to see it.
inline void prefetchAfter(Operation *op) {
  constexpr uintptr_t distance = 3072, bytesPerOp = 384, cacheLine = 64;
  for (uintptr_t offset = 0; offset < bytesPerOp; offset += cacheLine)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it points to no object.
    LLVM_PREFETCH(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(op) +
                                           distance + offset),
                  /*rw=*/0, /*locality=*/3);
}

struct PrefetchingIterator : ForwardIterator {
  using ForwardIterator::makeIterable;
  static MutableArrayRef<Region> makeIterable(Operation &op) {
    prefetchAfter(&op);
    return op.getRegions();
  }
};

/// As `root->walk(callback)`.
template <WalkOrder Order = WalkOrder::PostOrder, typename Callback>
auto walkAhead(Operation *root, Callback &&callback) {
  return root->walk<Order, PrefetchingIterator>(
      std::forward<Callback>(callback));
}

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_SUPPORT_WALK_H
