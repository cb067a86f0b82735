// Statements that move vectors out of and into tensors.

#include "Vectors.h"

using namespace mlir::braid::test::generator;

namespace {
/// Where a vector lies in a tensor or a memref.
struct Transfer {
  /// The sizes and the element of the vector.
  Type vector;
  /// The dimension that each one of the vector's runs along, or `broadcast`.
  Integers along;
  Strings indices, inBounds;
  string mask, maskType;
  /// Whether a `vector.mask` gives the mask, and not an operand.
  bool isWrapped = false;

  static constexpr int64_t broadcast = -1;

  /// The sizes of the mask, which follow the order of the tensor.
  Type getMaskSizes() const {
    Integers sizes;
    for (int64_t position : iota(indices.size()))
      if (auto it = llvm::find(along, position); it != along.end())
        sizes.push_back(vector.dims[it - along.begin()].size);
    return Type::get(sizes, "i1");
  }

  /// Spells an op whose text is `head`, a mask, attributes and `types`.
  string spell(const string &head, const string &types,
               const string &result) const {
    Strings results;
    for (int64_t position : along)
      results.push_back(position == broadcast ? "0" : format("d{0}", position));
    string op =
        format("{0}{1} {{in_bounds = [{2}], permutation_map = {3}} : {4}", head,
               mask.empty() || isWrapped ? "" : ", " + mask, inBounds,
               affineMap(indices.size(), results), types);
    if (mask.empty() || !isWrapped)
      return op;
    return format("vector.mask {0} {{ {1} } : {2}{3}", mask, op, maskType,
                  result.empty() ? "" : " -> " + result);
  }

  string read(Writer &w, const string &source, const string &type) const {
    return w.value("{0}",
                   spell(format("vector.transfer_read {0}[{1}], {2}", source,
                                indices, w.scalar(vector.element)),
                         type + ", " + vector.vector(), vector.vector()));
  }
  string read(Writer &w, const Tensor &t) const {
    return read(w, t.name, t.type.str());
  }

  string spellWrite(const string &items, const string &destination,
                    const string &type, bool hasResult) const {
    return spell(format("vector.transfer_write {0}, {1}[{2}]", items,
                        destination, indices),
                 vector.vector() + ", " + type, hasResult ? type : "");
  }
  Tensor write(Writer &w, const string &items, const Tensor &t) const {
    return w.tensor(
        t.type, "{0}",
        spellWrite(items, t.name, t.type.str(), /*hasResult=*/true));
  }
};
} // namespace

static string anyMask(Writer &w, const Type &type) {
  if (w.oneIn(6))
    return w.value("arith.constant {0} : {1}", w.dense(type, w.oneIn(4)),
                   type.vector());
  bool isConstant = w.oneIn(5);
  Strings ends;
  for (int64_t size : type.sizes())
    ends.push_back(isConstant   ? std::to_string(w.between(1, size))
                   : w.oneIn(6) ? w.below(size + 1)
                   : w.oneIn(3) ? w.operand(size)
                                : w.operand(w.between(!w.oneIn(6), size)));
  return w.value(isConstant ? "vector.constant_mask [{0}] : {1}"
                            : "vector.create_mask {0} : {1}",
                 ends, type.vector());
}

static void maybeMask(Writer &w, Transfer &transfer) {
  Type type = transfer.getMaskSizes();
  if (!type.rank() || w.oneIn(2))
    return;
  transfer.mask = anyMask(w, type);
  transfer.maskType = type.vector();
  transfer.isWrapped = w.oneIn(2);
}

/// `count` dimensions of `type`: the last ones in order, or any.
static Integers chooseDims(Writer &w, const Type &type, unsigned count) {
  Integers along = w.oneIn(2) ? iota(type.rank()) : w.permutation(type.rank());
  along.erase(along.begin(), along.end() - count);
  return along;
}

/// Chooses the indices and the mask. The vector may reach past the end.
static Transfer place(Writer &w, const Type &type, const Type &vector,
                      const Integers &along) {
  Transfer transfer{vector, along, {}, Strings(along.size(), "true"), "", ""};
  for (auto [position, dim] : llvm::enumerate(type.dims)) {
    size_t at = llvm::find(along, int64_t(position)) - along.begin();
    int64_t size = at < along.size() ? vector.dims[at].size : 1;
    int64_t start = size > dim.size || w.oneIn(5)
                        ? w.roll(dim.size)
                        : w.between(0, dim.size - size);
    transfer.indices.push_back(w.operand(start));
    if (at < along.size() && (start + size > dim.size || w.oneIn(4)))
      transfer.inBounds[at] = "false";
  }
  maybeMask(w, transfer);
  return transfer;
}

static Transfer anyTransfer(Writer &w, const Type &type, bool mayBroadcast) {
  Integers along = chooseDims(
      w, type, type.rank() ? w.between(1, std::min(type.rank(), 3u)) : 0);
  Type vector = type.select(along).asStatic();
  for (Dim &dim : vector.dims)
    if (w.oneIn(2))
      dim.size = w.between(1, dim.size + 1);
  if (mayBroadcast && along.size() < 3 && w.oneIn(4)) {
    unsigned at = w.roll(along.size() + 1);
    along.insert(along.begin() + at, Transfer::broadcast);
    vector.dims.insert(vector.dims.begin() + at, {w.between(1, 2)});
  }
  return place(w, type, vector, along);
}

/// Mostly changes the elements.
static string compute(Writer &w, const string &items, const Type &type) {
  if (w.oneIn(3))
    return items;
  string other =
      w.oneIn(2) ? w.value("vector.broadcast {0} : {1} to {2}",
                           w.scalar(type.element), type.element, type.vector())
                 : w.value("arith.constant {0} : {1}",
                           w.dense(type, /*isSplat=*/false), type.vector());
  return w.value("arith.{0} {1}, {2} : {3}",
                 type.isFloat() ? "maximumf" : "addi", items, other,
                 type.vector());
}

static void transfer(Writer &w) {
  Tensor source = w.pick(w.anyType());
  Transfer from = anyTransfer(w, source.type, /*mayBroadcast=*/true);
  string items = from.read(w, source);
  unsigned rank = from.vector.rank();
  if (w.oneIn(4))
    w.statements(1);
  if (w.oneIn(5))
    return w.observeVector(items, from.vector);

  Tensor t = source;
  if (rank > t.type.rank() || w.oneIn(2))
    t = w.pick(w.anyType(rank).withElement(source.type.element));
  Transfer to = from;
  if (t.type.sizes() != source.type.sizes() || w.oneIn(3) ||
      llvm::is_contained(from.along, Transfer::broadcast))
    to = place(w, t.type, from.vector, chooseDims(w, t.type, rank));
  // Writes and reads in a row, whose places are often the same.
  do {
    items = compute(w, items, to.vector);
    t = to.write(w, items, t);
    if (w.oneIn(2))
      to = place(w, t.type, to.vector, to.along);
    else if (w.oneIn(3))
      maybeMask(w, to);
    if (w.oneIn(4))
      w.observeVector(items = to.read(w, t), to.vector);
  } while (w.oneIn(4));
  w.add(t);
}

/// Computes all of a tensor as one vector, which may be larger.
static void transferWhole(Writer &w) {
  Tensor source = w.pick(w.anyType());
  unsigned rank = source.type.rank();
  auto cover = [&](const Type &type, const Type &vector,
                   const Integers &along) {
    Transfer transfer{vector, along, Strings(rank, w.constant(0)), {}, "", ""};
    for (auto [dim, position] : llvm::zip_equal(vector.dims, along))
      transfer.inBounds.push_back(
          dim.size > type.dims[position].size || w.oneIn(8) ? "false" : "true");
    return transfer;
  };
  Integers along = w.oneIn(3) ? w.permutation(rank) : iota(rank);
  Type read = source.type.select(along), vector = read.asStatic();
  if (rank && w.oneIn(3))
    ++vector.dims[w.roll(rank)].size;
  Transfer from = cover(source.type, vector, along);
  maybeMask(w, from);
  string items = from.read(w, source);
  if (w.oneIn(2))
    items = compute(w, items, vector);

  bool isTransposed = w.oneIn(2);
  Tensor t = w.destination(isTransposed ? read : source.type);
  Transfer to = cover(t.type, vector, isTransposed ? iota(rank) : along);
  if (rank && w.oneIn(3)) {
    Strings sizes;
    for (unsigned position = 0; position < rank; ++position)
      sizes.push_back(w.sizeOf(t, position));
    to.maskType = to.getMaskSizes().vector();
    to.mask = w.value("vector.create_mask {0} : {1}", sizes, to.maskType);
    to.isWrapped = !w.oneIn(3);
  }
  w.add(to.write(w, items, t));
}

/// The offsets count the elements of the source in row-major order.
static void gather(Writer &w) {
  Tensor t = w.pick(w.anyType(1));
  if (Slice slice = w.slice(t.type); slice.type.rank() && !w.oneIn(3))
    t = w.extractSlice(t, slice);
  Strings base;
  int64_t start = 0;
  for (int64_t size : t.type.sizes()) {
    int64_t index = w.oneIn(3) ? w.roll(size) : 0;
    base.push_back(w.operand(index));
    start = start * size + index;
  }
  Type type = Type::get({w.between(1, 6)}, t.type.element);
  Integers offsets(type.count());
  bool isContiguous = type.count() <= t.type.count() - start && w.oneIn(4);
  for (auto [i, offset] : llvm::enumerate(offsets))
    offset = isContiguous ? i : w.roll(t.type.count() - start);
  string offsetType = type.withElement(w.oneIn(2) ? "index" : "i32").vector();
  Type flags = type.withElement("i1");
  string items = w.value(
      "vector.gather {0}[{1}] [{2}], {3}, {4} : {0:t}, {5}, {6}, {7} into {7}",
      t, base,
      w.value("arith.constant dense<[{0}]> : {1}", offsets, offsetType),
      anyMask(w, flags),
      w.value("arith.constant {0} : {1}", w.dense(type, /*isSplat=*/true),
              type.vector()),
      offsetType, flags.vector(), type.vector());
  w.observeVector(items, type);
}

void mlir::braid::test::generator::transferBuffer(Writer &w,
                                                  const Buffer &buffer) {
  bool writes = buffer.isWritable && w.oneIn(2);
  Transfer transfer = anyTransfer(w, buffer.type, /*mayBroadcast=*/!writes);
  if (!writes)
    return w.observeVector(transfer.read(w, buffer.name, buffer.typeStr()),
                           transfer.vector);
  string items =
      w.value("arith.constant {0} : {1}", w.dense(transfer.vector, w.oneIn(4)),
              transfer.vector.vector());
  w.emit("{0}", transfer.spellWrite(items, buffer.name, buffer.typeStr(),
                                    /*hasResult=*/false));
}

static const Family families[] = {
    {"transfer-part", 18, transfer},
    {"transfer-whole", 14, transferWhole},
    {"transfer-gather", 7, gather},
};
