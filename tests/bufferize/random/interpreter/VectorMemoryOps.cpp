// The vector ops that read or write a tensor or a buffer.

#include "Machine.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// Whether neither the op's own mask nor that of a `vector.mask` turns a lane
/// off.
static bool isEnabled(Machine &m, Value ownMask, ArrayRef<int64_t> lane) {
  return (!m.mask || m.use(m.load(m.mask, lane))) &&
         (!ownMask || m.use(m.load(m.getArray(ownMask), lane)));
}

static int64_t add(int64_t a, int64_t b) { return uint64_t(a) + b; }

namespace {
/// Tells which element of its base each lane of a transfer touches.
class Transfer {
public:
  Transfer(Machine &m, VectorTransferOpInterface op)
      : m(m), base(m.getArray(op.getBase())), mask(op.getMask()),
        first(m.getInts(op.getIndices())) {
    for (auto [i, expr] : llvm::enumerate(op.getPermutationMap().getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(expr))
        axes.push_back({dim.getPosition(), i, op.isDimInBounds(i)});
    // A mask has the dimensions that are not broadcast, in the base's order.
    llvm::sort(axes, [](Axis a, Axis b) { return a.baseDim < b.baseDim; });
  }

  /// Returns nothing for a lane that is masked off, or allowed to lie outside.
  std::optional<Indices> locate(ArrayRef<int64_t> lane) const {
    Indices index = first, maskLane;
    for (Axis axis : axes) {
      int64_t &i = index[axis.baseDim];
      i = add(i, lane[axis.vectorDim]);
      if (!axis.isInBounds && i >= base->sizes[axis.baseDim])
        return std::nullopt;
      maskLane.push_back(lane[axis.vectorDim]);
    }
    if (maskLane.empty())
      maskLane.push_back(0);
    if (!isEnabled(m, mask, maskLane))
      return std::nullopt;
    return index;
  }

private:
  struct Axis {
    size_t baseDim, vectorDim;
    bool isInBounds;
  };

  Machine &m;
  const Array *base;
  Value mask;
  Indices first;
  SmallVector<Axis, 4> axes;
};

/// How the ops other than transfers find the element of a lane.
enum class Addressing {
  /// The lane is added to the last indices.
  Contiguous,
  /// The enabled lanes follow each other.
  Compressed,
  /// The lane's entry in a vector is added to the address.
  Indexed
};
} // namespace

static void runTransferRead(Machine &m, vector::TransferReadOp op) {
  Transfer transfer(m, op);
  const Array *base = m.getArray(op.getBase());
  Cell padding = m.getCell(op.getPadding());
  m.set(op.getResult(),
        m.generate(op.getVectorType().getShape(), [&](ArrayRef<int64_t> lane) {
          std::optional<Indices> index = transfer.locate(lane);
          return index ? m.load(base, *index) : padding;
        }));
}

static void runTransferWrite(Machine &m, vector::TransferWriteOp op) {
  Transfer transfer(m, op);
  const Array *value = m.getArray(op.getValueToStore());
  const Array *base = m.getUpdated(op.getBase());
  m.forEachIndex(value->sizes, [&](ArrayRef<int64_t> lane) {
    if (std::optional<Indices> index = transfer.locate(lane))
      m.store(base, *index, m.load(value, lane));
  });
  m.set(op->getResults(), Data(op->getNumResults(), base));
}

/// Calls `fn` with each enabled lane and its address in `base`. `operands` are
/// the indices, for `Indexed` a vector of offsets, and then the mask, if any.
static void forEachLane(Machine &m, const Array *base, ValueRange operands,
                        Addressing addressing, ArrayRef<int64_t> shape,
                        function_ref<void(ArrayRef<int64_t>, int64_t)> fn) {
  Indices first = m.getInts(operands.take_front(base->getRank()));
  operands = operands.drop_front(base->getRank());
  Value mask = operands.empty() ? Value() : operands.back();
  int64_t enabled = 0;
  m.forEachIndex(shape, [&](ArrayRef<int64_t> lane) {
    if (!isEnabled(m, mask, lane))
      return;
    if (addressing == Addressing::Indexed) {
      // A tensor is row-major, so this indexes its flattening.
      uint64_t address =
          add(base->offset, m.use(m.load(m.getArray(operands[0]), lane)));
      for (auto [i, stride] : llvm::zip(first, base->strides))
        address += uint64_t(i) * stride;
      if (m.require(llvm::isUInt<32>(address), "access out of bounds"))
        fn(lane, address);
      return;
    }
    Indices index = first;
    ArrayRef<int64_t> steps =
        addressing == Addressing::Compressed ? ArrayRef(enabled) : lane;
    for (auto [i, step] : llvm::zip(llvm::reverse(index), llvm::reverse(steps)))
      i = add(i, step);
    fn(lane, m.getAddress(base, index));
    ++enabled;
  });
}

/// `operands` are the base and those that `forEachLane` takes.
static void loadLanes(Machine &m, Operation *op, ValueRange operands,
                      Addressing addressing, const Array *result) {
  const Array *base = m.getArray(operands[0]);
  forEachLane(m, base, operands.drop_front(), addressing, result->sizes,
              [&](ArrayRef<int64_t> lane, int64_t address) {
                m.store(result, lane, m.loadAt(base, address));
              });
  m.set(op->getResult(0), result);
}

static void storeLanes(Machine &m, Operation *op, ValueRange operands,
                       Addressing addressing, const Array *value) {
  const Array *base = m.getUpdated(operands[0]);
  forEachLane(m, base, operands.drop_front(), addressing, value->sizes,
              [&](ArrayRef<int64_t> lane, int64_t address) {
                m.storeAt(base, address, m.load(value, lane));
              });
  m.set(op->getResults(), Data(op->getNumResults(), base));
}

void test::addVectorMemoryOps(OpTable &table) {
  table.add(runTransferRead);
  table.add(runTransferWrite);
  table.add([](Machine &m, vector::LoadOp op) {
    loadLanes(m, op, op->getOperands(), Addressing::Contiguous,
              m.allocate(op.getVectorType().getShape()));
  });
  table.add([](Machine &m, vector::StoreOp op) {
    storeLanes(m, op, op->getOperands().drop_front(), Addressing::Contiguous,
               m.getArray(op.getValueToStore()));
  });

  // The last operand is the pass-through vector, or the one to store.
  auto addPair = [&](StringRef load, StringRef store, Addressing addressing) {
    table.add(load, [=](Machine &m, Operation *op) {
      loadLanes(m, op, op->getOperands().drop_back(), addressing,
                m.getUpdated(op->getOperands().back()));
    });
    table.add(store, [=](Machine &m, Operation *op) {
      storeLanes(m, op, op->getOperands().drop_back(), addressing,
                 m.getArray(op->getOperands().back()));
    });
  };
  addPair("vector.maskedload", "vector.maskedstore", Addressing::Contiguous);
  addPair("vector.expandload", "vector.compressstore", Addressing::Compressed);
  addPair("vector.gather", "vector.scatter", Addressing::Indexed);
}
