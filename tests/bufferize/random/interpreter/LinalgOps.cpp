#include "Machine.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

namespace {
/// An operand of a structured op.
struct Operand {
  Datum datum;
  AffineMap map;
  bool isRead;

  int64_t getAddress(Machine &m, ArrayRef<int64_t> position) const {
    Indices index;
    for (AffineExpr expr : map.getResults())
      index.push_back(evaluate(m, expr, position));
    return m.getAddress(datum.array, index);
  }
};
} // namespace

/// The size of each loop, on which all operands that it indexes must agree.
static Indices getLoopSizes(Machine &m, ArrayRef<Operand> operands,
                            unsigned loops) {
  Indices sizes(loops, -1);
  for (const Operand &operand : operands) {
    if (!operand.datum.array)
      continue;
    for (auto [expr, size] :
         llvm::zip(operand.map.getResults(), operand.datum.array->sizes)) {
      if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
        int64_t &known = sizes[dim.getPosition()];
        m.require(known < 0 || known == size, "mismatched shapes");
        known = size;
      }
    }
  }
  return sizes;
}

void test::runStructuredOp(Machine &m, Operation *operation) {
  auto op = cast<linalg::LinalgOp>(operation);
  Block *body = op.getBlock();
  size_t inputs = op.getNumDpsInputs();
  SmallVector<Operand> operands;
  Data results;
  for (auto [i, map] : llvm::enumerate(op.getIndexingMapsArray())) {
    Value value = op->getOperand(i);
    bool isRead =
        i < body->getNumArguments() && !body->getArgument(i).use_empty();
    Datum datum = m.get(value);
    if (i >= inputs) {
      if (!m.require(datum.array, "unsupported type"))
        return;
      datum = m.getUpdated(value);
      if (!datum.array->isBuffer())
        results.push_back(datum);
    }
    operands.push_back({datum, map, isRead});
  }
  Indices sizes = getLoopSizes(m, operands, op.getNumLoops());

  if (isa<linalg::CopyOp>(operation) && operands[0].datum.array &&
      getElementTypeOrSelf(op->getOperand(0)) ==
          getElementTypeOrSelf(op->getOperand(1))) {
    m.copy(operands[0].datum.array, operands[1].datum.array);
    return m.set(op->getResults(), results);
  }

  llvm::SaveAndRestore outer(m.linalgIndex);
  Data elements(body->getNumArguments());
  m.forEachIndex(sizes, [&](ArrayRef<int64_t> position) {
    for (auto [element, operand] : llvm::zip(elements, operands)) {
      if (!operand.datum.array)
        element = operand.datum;
      else if (operand.isRead)
        element =
            m.loadAt(operand.datum.array, operand.getAddress(m, position));
    }
    m.linalgIndex = position;
    Data yielded = m.run(*body->getParent(), elements);
    for (auto [element, operand] :
         llvm::zip(yielded, llvm::drop_begin(operands, inputs)))
      m.storeAt(operand.datum.array, operand.getAddress(m, position),
                element.cell);
  });
  m.set(op->getResults(), results);
}

/// Calls `fn` with each index of `packed` and the index of `plain` that
/// corresponds to it, if there is one.
template <typename OpTy, typename Fn>
static void forEachPacked(Machine &m, OpTy op, const Array *plain,
                          const Array *packed, Fn fn) {
  size_t rank = plain->getRank();
  Indices tiles = m.getInts(op.getStaticInnerTiles(), op.getInnerTiles());
  if (!m.requireShape(packed->sizes.drop_front(rank), tiles) ||
      !m.require(!llvm::is_contained(tiles, 0), "invalid division"))
    return;
  ArrayRef<int64_t> tiled = op.getInnerDimsPos();
  Indices order(op.getOuterDimsPerm()), scales(rank, 1);
  if (order.empty())
    llvm::append_range(order, llvm::seq<int64_t>(rank));
  for (auto [dim, tile] : llvm::zip(tiled, tiles))
    scales[dim] = tile;
  for (auto [dim, size] : llvm::zip(order, packed->sizes))
    m.require(size == llvm::divideCeilSigned(plain->sizes[dim], scales[dim]),
              "mismatched shapes");

  Indices index(rank);
  m.forEachIndex(packed->sizes, [&](ArrayRef<int64_t> position) {
    for (auto [dim, outer] : llvm::zip(order, position))
      index[dim] = outer * scales[dim];
    for (auto [dim, inner] : llvm::zip(tiled, position.drop_front(rank)))
      index[dim] += inner;
    bool isInside = llvm::equal(index, plain->sizes, std::less<>());
    fn(position, isInside ? &index : nullptr);
  });
}

static void runPack(Machine &m, linalg::PackOp op) {
  const Array *plain = m.getArray(op.getSource());
  const Array *packed = m.getUpdated(op.getDest());
  Value padding = op.getPaddingValue();
  forEachPacked(m, op, plain, packed,
                [&](ArrayRef<int64_t> position, const Indices *index) {
                  if (m.require(index || padding, "mismatched shapes"))
                    m.store(packed, position,
                            index ? m.load(plain, *index) : m.getCell(padding));
                });
  m.set(op->getResults(), Data(op->getNumResults(), packed));
}

static void runUnpack(Machine &m, linalg::UnPackOp op) {
  const Array *packed = m.getArray(op.getSource());
  const Array *plain = m.getUpdated(op.getDest());
  forEachPacked(m, op, plain, packed,
                [&](ArrayRef<int64_t> position, const Indices *index) {
                  if (index)
                    m.store(plain, *index, m.load(packed, position));
                });
  m.set(op->getResults(), Data(op->getNumResults(), plain));
}

/// Rounds after each step, as the ops do to which it decomposes.
static void runSoftmax(Machine &m, linalg::SoftmaxOp op) {
  const Array *input = m.getArray(op.getInput());
  const Array *output = m.getUpdated(op.getOutput());
  Format format = m.getFormat(op.getInput().getType());
  auto round = [&](double value) {
    return Number{format.encode(value).bits, format.width}.f();
  };
  m.requireShape(input->sizes, output->sizes);
  uint64_t dim = op.getDimension();
  Indices lines(input->sizes);
  int64_t length = std::exchange(lines[dim], 1);
  m.forEachIndex(lines, [&](ArrayRef<int64_t> first) {
    Indices index(first);
    SmallVector<double> line;
    bool defined = true;
    double greatest = -INFINITY, sum = 0;
    for (; index[dim] < length && m.spend(1); ++index[dim]) {
      Cell cell = m.load(input, index);
      defined &= cell.defined;
      line.push_back(Number{cell.bits, format.width}.f());
      greatest = std::fmax(greatest, line.back());
    }
    for (double &value : line) {
      value = round(std::exp(round(value - greatest)));
      sum = round(sum + value);
    }
    for (auto [i, value] : llvm::enumerate(line)) {
      index[dim] = i;
      m.store(output, index, defined ? format.encode(value / sum) : Cell());
    }
  });
  m.set(op->getResults(), Data(op->getNumResults(), output));
}

void test::addLinalgOps(OpTable &table) {
  table.add(runPack);
  table.add(runUnpack);
  table.add(runSoftmax);
  table.add([](Machine &m, linalg::IndexOp op) {
    m.set(op.getResult(), Cell::of(m.linalgIndex[op.getDim()]));
  });
}
