// The vector ops that touch no tensor or buffer.

#include "Machine.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

using vector::CombiningKind;

/// Sets the one result of `op`, a vector or a number, to `fn` of each index.
static void generate(Machine &m, Operation *op,
                     function_ref<Cell(ArrayRef<int64_t>)> fn) {
  Value result = op->getResult(0);
  if (auto type = dyn_cast<VectorType>(result.getType()))
    m.set(result, m.generate(type.getShape(), fn));
  else
    m.set(result, fn({}));
}

/// A number counts as a vector of rank 0.
static const Array *getVector(Machine &m, Value value) {
  Datum datum = m.get(value);
  if (datum.array)
    return datum.array;
  return m.generate({}, [&](ArrayRef<int64_t>) { return datum.cell; });
}

static void setVector(Machine &m, Operation *op, const Array *array) {
  generate(m, op,
           [&](ArrayRef<int64_t> index) { return m.load(array, index); });
}

static bool isEnabled(Machine &m, ArrayRef<int64_t> lane) {
  return !m.mask || m.use(m.load(m.mask, lane));
}

static Indices getInts(ArrayAttr attribute) {
  Indices ints;
  for (auto entry : attribute.getAsRange<IntegerAttr>())
    ints.push_back(entry.getInt());
  return ints;
}

static Cell combine(CombiningKind kind, Format format, Cell lhs, Cell rhs) {
  if (!lhs.defined || !rhs.defined)
    return {};
  Number a{lhs.bits, format.width}, b{rhs.bits, format.width};
  switch (kind) {
  case CombiningKind::ADD:
    return format.isFloat ? format.encode(a.f() + b.f())
                          : format.encode(a.u() + b.u());
  case CombiningKind::MUL:
    return format.isFloat ? format.encode(a.f() * b.f())
                          : format.encode(a.u() * b.u());
  case CombiningKind::MINUI:
    return a.u() < b.u() ? lhs : rhs;
  case CombiningKind::MINSI:
    return a.s() < b.s() ? lhs : rhs;
  case CombiningKind::MAXUI:
    return a.u() > b.u() ? lhs : rhs;
  case CombiningKind::MAXSI:
    return a.s() > b.s() ? lhs : rhs;
  case CombiningKind::AND:
    return format.encode(a.u() & b.u());
  case CombiningKind::OR:
    return format.encode(a.u() | b.u());
  case CombiningKind::XOR:
    return format.encode(a.u() ^ b.u());
  case CombiningKind::MINNUMF:
    return format.encode(std::fmin(a.f(), b.f()));
  case CombiningKind::MAXNUMF:
    return format.encode(std::fmax(a.f(), b.f()));
  case CombiningKind::MINIMUMF:
    return format.encode(minimum(a.f(), b.f()));
  case CombiningKind::MAXIMUMF:
    return format.encode(maximum(a.f(), b.f()));
  }
  llvm_unreachable("unknown combining kind");
}

static void runReduction(Machine &m, vector::ReductionOp op) {
  const Array *source = m.getArray(op.getVector());
  Format format = m.getFormat(op.getType());
  std::optional<Cell> sum;
  if (op.getAcc())
    sum = m.getCell(op.getAcc());
  m.forEachIndex(source->sizes, [&](ArrayRef<int64_t> lane) {
    if (!isEnabled(m, lane))
      return;
    Cell cell = m.load(source, lane);
    sum = sum ? combine(op.getKind(), format, *sum, cell) : cell;
  });
  if (!sum && op.getKind() == CombiningKind::ADD)
    sum = Cell::of(0);
  m.set(op.getResult(), sum.value_or(Cell()));
}

static void runMultiReduction(Machine &m, vector::MultiDimReductionOp op) {
  const Array *source = m.getArray(op.getSource());
  const Array *sums = m.duplicate(getVector(m, op.getAcc()));
  Format format = m.getFormat(op.getType());
  ArrayRef<int64_t> reduced = op.getReductionDims();
  m.forEachIndex(source->sizes, [&](ArrayRef<int64_t> lane) {
    if (!isEnabled(m, lane))
      return;
    Indices kept;
    for (auto [dim, i] : llvm::enumerate(lane))
      if (!llvm::is_contained(reduced, int64_t(dim)))
        kept.push_back(i);
    m.store(sums, kept,
            combine(op.getKind(), format, m.load(sums, kept),
                    m.load(source, lane)));
  });
  setVector(m, op, sums);
}

static void runContract(Machine &m, vector::ContractionOp op) {
  const Array *arrays[] = {m.getArray(op.getLhs()), m.getArray(op.getRhs()),
                           m.duplicate(getVector(m, op.getAcc()))};
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  Indices sizes(maps[0].getNumDims());
  for (auto [map, array] : llvm::zip(maps, arrays))
    for (auto [i, size] : llvm::enumerate(array->sizes))
      sizes[map.getDimPosition(i)] = size;
  Format format = m.getFormat(op.getType());
  unsigned width = m.getFormat(op.getLhsType()).width;
  m.forEachIndex(sizes, [&](ArrayRef<int64_t> lane) {
    if (!isEnabled(m, lane))
      return;
    auto getFactor = [&](unsigned i) {
      Cell cell = m.load(arrays[i], applyPermutationMap(maps[i], lane));
      Number number{cell.bits, width};
      if (!cell.defined)
        return cell;
      return format.isFloat ? format.encode(number.f())
                            : format.encode(number.s());
    };
    Cell product =
        combine(CombiningKind::MUL, format, getFactor(0), getFactor(1));
    SmallVector<int64_t> index = applyPermutationMap(maps[2], lane);
    m.store(arrays[2], index,
            combine(op.getKind(), format, m.load(arrays[2], index), product));
  });
  setVector(m, op, arrays[2]);
}

static void runOuterProduct(Machine &m, vector::OuterProductOp op) {
  const Array *lhs = m.getArray(op.getLhs()), *rhs = getVector(m, op.getRhs());
  Format format = m.getFormat(op.getType());
  generate(m, op, [&](ArrayRef<int64_t> lane) {
    Cell sum = op.getAcc() ? m.load(m.getArray(op.getAcc()), lane) : Cell();
    if (!isEnabled(m, lane))
      return sum;
    Cell product =
        combine(CombiningKind::MUL, format, m.load(lhs, lane.take_front()),
                m.load(rhs, lane.drop_front()));
    return op.getAcc() ? combine(op.getKind(), format, sum, product) : product;
  });
}

static void runBroadcast(Machine &m, Operation *op) {
  const Array *source = getVector(m, op->getOperand(0));
  generate(m, op, [&](ArrayRef<int64_t> lane) {
    Indices index(lane.take_back(source->getRank()));
    for (auto [i, size] : llvm::zip(index, source->sizes))
      i = size == 1 ? 0 : i;
    return m.load(source, index);
  });
}

/// The part of a vector at a position in its leading dimensions, or null if
/// that is out of bounds, which makes the result poison.
static const Array *getPart(Machine &m, const Array *whole, Indices position) {
  size_t count = position.size();
  for (auto [i, size] : llvm::zip(position, whole->sizes))
    if (i < 0 || i >= size)
      return nullptr;
  position.resize(whole->getRank());
  return m.view(whole, m.getAddress(whole, position),
                whole->sizes.drop_front(count),
                whole->strides.drop_front(count));
}

/// The window of a vector that starts at `offsets`, in its last dimensions.
static const Array *getWindow(Machine &m, const Array *whole, ArrayAttr offsets,
                              ArrayRef<int64_t> sizes) {
  Indices first = getInts(offsets);
  first.resize(whole->getRank());
  return m.view(whole, m.getAddress(whole, first), sizes,
                whole->strides.take_back(sizes.size()));
}

static void setMask(Machine &m, Operation *op, ArrayRef<int64_t> bounds) {
  generate(m, op, [&](ArrayRef<int64_t> lane) {
    return Cell::of(lane.empty() ? bounds[0] > 0
                                 : llvm::equal(lane, bounds, std::less<>()));
  });
}

static void runMask(Machine &m, vector::MaskOp op) {
  llvm::SaveAndRestore outer(m.mask, m.getArray(op.getMask()));
  Data results = m.run(op.getMaskRegion(), {});
  if (!op.getPassthru() || m.hasStopped())
    return m.set(op.getResults(), results);
  generate(m, op, [&](ArrayRef<int64_t> lane) {
    return m.load(isEnabled(m, lane) ? results[0].array
                                     : m.getArray(op.getPassthru()),
                  lane);
  });
}

static void runPrint(Machine &m, vector::PrintOp op) {
  if (Value source = op.getSource())
    print(m, m.get(source), source.getType());
  if (m.hasStopped())
    return;
  if (std::optional<StringRef> text = op.getStringLiteral()) {
    m.outcome.output += *text;
    return;
  }
  static constexpr StringLiteral marks[] = {"", "\n", ", ", "( ", " )"};
  m.outcome.output += marks[size_t(op.getPunctuation())];
}

/// The lowest bits of the result are those of the first element.
static void runBitCast(Machine &m, vector::BitCastOp op) {
  const Array *source = m.getArray(op.getSource());
  unsigned from = m.getFormat(op.getSourceVectorType()).width;
  unsigned to = m.getFormat(op.getType()).width;
  int64_t next = 0;
  generate(m, op, [&](ArrayRef<int64_t>) {
    uint64_t bits = 0;
    bool isDefined = true;
    for (unsigned bit = 0; bit < to; ++bit, ++next) {
      Cell cell = m.loadAt(source, next / from);
      isDefined &= cell.defined;
      bits |= (uint64_t(cell.bits) >> next % from & 1) << bit;
    }
    return isDefined ? m.getFormat(op.getType()).encode(bits) : Cell();
  });
}

static void addRearrangements(OpTable &table) {
  table.add(runBitCast);
  table.add("vector.broadcast", runBroadcast);
  table.add("vector.splat", runBroadcast);
  table.add([](Machine &m, vector::ExtractOp op) {
    const Array *part =
        getPart(m, m.getArray(op->getOperand(0)),
                m.getInts(op.getStaticPosition(), op.getDynamicPosition()));
    generate(m, op, [&](ArrayRef<int64_t> lane) {
      // A single element may come as a number or as a vector of any rank.
      return part ? m.load(part, lane.take_back(part->getRank())) : Cell();
    });
  });
  table.add([](Machine &m, vector::InsertOp op) {
    const Array *result = m.getUpdated(op.getDest());
    const Array *part = getPart(
        m, result, m.getInts(op.getStaticPosition(), op.getDynamicPosition()));
    if (part)
      m.copy(getVector(m, op.getValueToStore()), part);
    m.set(op.getResult(), part ? result : m.allocate(result->sizes));
  });
  table.add([](Machine &m, vector::ExtractStridedSliceOp op) {
    setVector(m, op,
              getWindow(m, m.getArray(op->getOperand(0)), op.getOffsets(),
                        op.getType().getShape()));
  });
  table.add([](Machine &m, vector::InsertStridedSliceOp op) {
    const Array *part = m.getArray(op.getValueToStore());
    const Array *result = m.getUpdated(op.getDest());
    m.copy(part, getWindow(m, result, op.getOffsets(), part->sizes));
    m.set(op.getResult(), result);
  });
  table.add([](Machine &m, vector::ToElementsOp op) {
    ArrayRef<Cell> cells = m.getArray(op.getSource())->getCells();
    m.set(op->getResults(), Data(cells.begin(), cells.end()));
  });
  table.add([](Machine &m, vector::ShapeCastOp op) {
    ArrayRef<int64_t> sizes = op.getType().getShape();
    m.set(op.getResult(), m.view(m.getArray(op.getSource()), 0, sizes,
                                 getRowMajorStrides(sizes)));
  });
  table.add([](Machine &m, vector::TransposeOp op) {
    const Array *source = m.getArray(op.getVector());
    Indices strides;
    for (int64_t dim : op.getPermutation())
      strides.push_back(source->strides[dim]);
    setVector(m, op, m.view(source, 0, op.getType().getShape(), strides));
  });
  table.add([](Machine &m, vector::ShuffleOp op) {
    const Array *first = m.getArray(op.getV1());
    int64_t rows = first->getRank() ? first->sizes[0] : 1;
    generate(m, op, [&](ArrayRef<int64_t> lane) {
      int64_t row = op.getMask()[lane[0]];
      if (row < 0)
        return Cell();
      Indices index(lane);
      index[0] = row < rows ? row : row - rows;
      return m.load(row < rows ? first : m.getArray(op.getV2()),
                    ArrayRef(index).take_back(first->getRank()));
    });
  });
  table.add([](Machine &m, vector::InterleaveOp op) {
    int64_t next = 0;
    generate(m, op, [&](ArrayRef<int64_t>) {
      int64_t lane = next++;
      return m.loadAt(m.getArray(op->getOperand(lane % 2)), lane / 2);
    });
  });
  table.add([](Machine &m, vector::DeinterleaveOp op) {
    const Array *source = m.getArray(op.getSource());
    for (OpResult result : op->getResults()) {
      int64_t lane = int64_t(result.getResultNumber()) - 2;
      m.set(result, m.generate(op.getResultVectorType().getShape(),
                               [&](ArrayRef<int64_t>) {
                                 return m.loadAt(source, lane += 2);
                               }));
    }
  });
}

void test::addVectorOps(OpTable &table) {
  addRearrangements(table);
  table.add(runReduction);
  table.add(runMultiReduction);
  table.add(runContract);
  table.add(runOuterProduct);
  table.add(runMask);
  table.add(runPrint);
  table.add([](Machine &m, vector::StepOp op) {
    generate(m, op, [](ArrayRef<int64_t> lane) { return Cell::of(lane[0]); });
  });
  table.add([](Machine &m, vector::CreateMaskOp op) {
    setMask(m, op, m.getInts(op.getOperands()));
  });
  table.add([](Machine &m, vector::ConstantMaskOp op) {
    setMask(m, op, op.getMaskDimSizes());
  });
}
