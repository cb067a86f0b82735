#include "Coalescing.h"

#include "braid/transforms/bufferize/ir/Ops.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// How many allocations and frees an allocation looks back.
static constexpr size_t maxDistance = 64;
/// How many nested ops are searched for an allocation.
static constexpr unsigned maxSearched = 256;

namespace {
struct Event {
  /// Null if the op is gone, or if it `isOpaque`.
  Operation *op;
  /// The bytes in use after it, counted from the start of the block.
  double level;
  /// It allocates an amount that is not known here.
  bool isOpaque = false;
};
} // namespace

static std::optional<double> getBytes(Value buffer, const DataLayout &layout) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || !type.hasStaticShape() || !type.getLayout().isIdentity() ||
      !type.getElementType().isIntOrIndexOrFloat())
    return std::nullopt;
  return static_cast<double>(type.getNumElements()) *
         layout.getTypeSize(type.getElementType()).getFixedValue();
}

static bool mayAllocate(Operation *op) {
  unsigned budget = maxSearched;
  auto visit = [&](Operation *nested) {
    return WalkResult(
        failure(!budget-- || isa<AllocOp, CallOpInterface, TakeOp>(nested)));
  };
  return op->walk<WalkOrder::PreOrder>(visit).wasInterrupted();
}

static void coalesceIn(Block &block, const DenseSet<Operation *> &frees) {
  DataLayout layout = DataLayout::closest(block.getParentOp());
  SmallVector<Event> events;
  double level = 0, peak = 0;
  for (Operation &op : block) {
    bool isFree = frees.contains(&op);
    std::optional<double> bytes;
    if (isFree || isa<AllocOp>(op))
      bytes = getBytes(isFree ? op.getOperand(0) : op.getResult(0), layout);
    if (bytes) {
      level += isFree ? -*bytes : *bytes;
      peak = std::max(peak, level);
      events.push_back({&op, level});
    } else if (!isFree && mayAllocate(&op)) {
      events.push_back({nullptr, level, /*isOpaque=*/true});
    }
  }

  for (auto [index, event] : llvm::enumerate(events)) {
    auto alloc = dyn_cast_or_null<AllocOp>(event.op);
    if (!alloc)
      continue;
    double bytes = *getBytes(alloc, layout);
    MutableArrayRef<Event> earlier =
        MutableArrayRef(events).take_front(index).take_back(maxDistance);
    for (size_t i = earlier.size();
         i-- > 0 && !earlier[i].isOpaque && earlier[i].level + bytes <= peak;) {
      auto free = dyn_cast_or_null<FreeOp>(earlier[i].op);
      if (!free || free.getSource().getType() != alloc.getType())
        continue;
      for (Event &between : earlier.drop_front(i))
        between.level += bytes;
      alloc.replaceAllUsesWith(free.getSource());
      std::exchange(event.op, nullptr)->erase();
      std::exchange(earlier[i].op, nullptr)->erase();
      break;
    }
  }
}

void bufferize::coalesceAllocations(ArrayRef<Operation *> frees) {
  SetVector<Block *> blocks;
  for (Operation *op : frees)
    blocks.insert(op->getBlock());
  DenseSet<Operation *> set(frees.begin(), frees.end());
  for (Block *block : blocks)
    coalesceIn(*block, set);
}
