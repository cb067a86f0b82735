// Runs of vector reads and writes that nearly repeat each other, as those that
// simplification forwards or removes do.

#include "VectorValues.h"

using namespace mlir::braid::test::generator;

namespace {
/// The part of a tensor that a transfer touches.
struct Transfer {
  Integers offsets;
  /// For each dimension of the vector: that of the tensor or `broadcast`, and
  /// its size.
  Integers dims, sizes;
  enum Masking { None, Operand, Region } masking = None;
  string mask = "";
};
constexpr int64_t broadcast = -1;
} // namespace

/// The mask has the order of the tensor's dimensions, and no broadcast ones.
static Type getMaskType(const Transfer &transfer) {
  Integers sizes;
  for (int64_t dim : iota(transfer.offsets.size()))
    for (auto [its, size] : llvm::zip_equal(transfer.dims, transfer.sizes))
      if (its == dim)
        sizes.push_back(size);
  return Type::get(sizes, "i1");
}

static void chooseMask(Writer &w, Transfer &transfer) {
  transfer.masking =
      w.oneIn(2) ? Transfer::None : Transfer::Masking(w.between(1, 2));
  if (transfer.masking)
    transfer.mask = anyMask(w, getMaskType(transfer).sizes());
}

/// Writes `head`, which ends where the indices start, as a whole transfer op.
static string writeTransfer(Writer &w, const Transfer &transfer,
                            const Type &tensor, const string &head,
                            const string &padding, const string &types,
                            const string &result) {
  Strings indices, results, inBounds;
  for (int64_t offset : transfer.offsets)
    indices.push_back(w.oneIn(30) ? w.opaque(offset) : w.constant(offset));
  for (auto [dim, size] : llvm::zip_equal(transfer.dims, transfer.sizes)) {
    results.push_back(dim == broadcast ? "0" : format("d{0}", dim));
    bool fits =
        dim == broadcast ||
        (transfer.offsets[dim] + size <= tensor.dims[dim].size && !w.oneIn(8));
    inBounds.push_back(fits ? "true" : "false");
  }
  string op =
      format("{0}[{1}]{2}{3} {{in_bounds = [{4}], permutation_map = {5}} : {6}",
             head, indices, padding,
             transfer.masking == Transfer::Operand ? ", " + transfer.mask : "",
             inBounds, affineMap(tensor.rank(), results), types);
  if (transfer.masking != Transfer::Region)
    return w.value("{0}", op);
  return w.value("vector.mask {0} {{ {1} } : {2} -> {3}", transfer.mask, op,
                 getMaskType(transfer).vector(), result);
}

static string read(Writer &w, const Transfer &transfer, const Tensor &t) {
  string vector = Type::get(transfer.sizes).vector();
  return writeTransfer(w, transfer, t.type, "vector.transfer_read " + t.name,
                       ", " + w.scalar("i64"), format("{0:t}, {1}", t, vector),
                       vector);
}

static Tensor write(Writer &w, const Transfer &transfer, const string &vector,
                    const Tensor &t) {
  return {
      writeTransfer(w, transfer, t.type,
                    format("vector.transfer_write {0}, {1}", vector, t), "",
                    format("{0}, {1:t}", Type::get(transfer.sizes).vector(), t),
                    t.type.str()),
      t.type};
}

static Tensor writeNew(Writer &w, const Transfer &transfer, const Tensor &t) {
  return write(w, transfer, opaqueVector(w, Type::get(transfer.sizes)), t);
}

static Type anyTensorType(Writer &w) {
  Integers sizes(w.choose<unsigned>({1, 2, 2, 2, 3}));
  for (int64_t &size : sizes)
    size = w.between(2, sizes.size() > 2 ? 3 : 4);
  return w.oneIn(4) ? w.typeOf(sizes, "i64") : Type::get(sizes);
}

static Transfer whole(const Type &type) {
  return {Integers(type.rank()), iota(type.rank()), type.sizes()};
}

static void copy(Writer &w) {
  Type type = anyTensorType(w).asStatic();
  Tensor from = w.pick(type), to = w.oneIn(4) ? from : w.pick(type);
  Transfer transfer = whole(type);
  chooseMask(w, transfer);
  string vector = read(w, transfer, from);
  chooseMask(w, transfer);
  w.add(write(w, transfer, vector, to));
}

static void overwrite(Writer &w) {
  Type type = anyTensorType(w);
  Transfer first{Integers(type.rank()), w.permutation(type.rank()), {}};
  first.dims.resize(w.between(1, type.rank()));
  for (int64_t dim : first.dims)
    first.sizes.push_back(w.oneIn(4) ? w.between(1, type.dims[dim].size + 1)
                                     : 2);
  Tensor t = writeNew(w, first, w.pick(type));
  if (w.oneIn(2)) {
    Transfer moved = first;
    unsigned dim = w.oneIn(2) ? first.dims[0] : w.roll(type.rank());
    moved.offsets[dim] = w.oneIn(2) ? 1 : w.roll(type.dims[dim].size);
    t = writeNew(w, moved, t);
  }
  Transfer last = first;
  chooseMask(w, last);
  if (w.oneIn(2))
    return w.add(writeNew(w, last, t));

  w.observeVector(read(w, last, t), Type::get(last.sizes));
  if (w.oneIn(2))
    w.add(t);
}

/// What was written is read with its dimensions in another order, or repeated.
static void rearrange(Writer &w) {
  Type type = Type::get(Integers(w.between(2, 3), 2));
  Transfer transfer = whole(type);
  if (!w.oneIn(3))
    transfer.dims = w.permutation(type.rank());
  Tensor t = writeNew(w, transfer, w.pick(type));
  transfer.dims = w.permutation(type.rank());
  if (w.oneIn(3)) {
    chooseMask(w, transfer);
  } else {
    transfer.dims.insert(transfer.dims.begin() + w.roll(type.rank() + 1),
                         broadcast);
    transfer.sizes.push_back(2);
  }
  w.observeVector(read(w, transfer, t), Type::get(transfer.sizes));
}

/// A padded tile is written, and its valid part goes into a larger tensor.
static void insertWrittenTile(Writer &w) {
  Type type = anyTensorType(w).asStatic();
  Transfer transfer = whole(type);
  Slice slice{Strings(type.rank(), "0"), {}, Strings(type.rank(), "1"), {}, {}};
  for (Dim dim : type.dims)
    slice.extent.dims.push_back(w.dim(w.between(1, dim.size)));
  slice.type = slice.extent;
  if (type.rank() > 1 && w.oneIn(2)) {
    slice.extent.dims[0] = {1};
    slice.type.dims.erase(slice.type.dims.begin());
    transfer.dims.erase(transfer.dims.begin());
    transfer.sizes.erase(transfer.sizes.begin());
  }
  for (Dim dim : slice.extent.dims)
    slice.sizes.push_back(w.size(dim));
  Tensor part = w.extractSlice(writeNew(w, transfer, w.pick(type)), slice);
  w.add(w.insertSlice(part, w.pick(type), slice));
}

/// Masked loads and stores, in a view that may hide its size or its stride.
static void accessMemory(Writer &w) {
  Type all = Type::get({12}), lanes = Type::get({4});
  string vector = lanes.vector(), zero = w.constant(0);
  string buffer = w.value("memref.alloc() : {0}", all.memref());
  w.emit("vector.store {0}, {1}[{2}] : {3}, {4}", opaqueVector(w, all), buffer,
         zero, all.memref(), all.vector());

  string view = buffer, type = all.memref();
  auto castTo = [&](const string &to) {
    view = w.value("memref.cast {0} : {1} to {2}", view, type, to);
    type = to;
  };
  enum { Plain, Indexed, Masked, Compressed };
  unsigned kind = w.oneIn(4) ? Indexed : w.roll(4);
  if (w.oneIn(2)) {

    type = "memref<6xi64, strided<[?]>>";
    view = w.value("memref.subview {0}[0] [6] [{1}] : {2} to {3}", buffer,
                   w.opaque(1), all.memref(), type);
    // These need to know that the stride is 1.
    if (kind == Plain || kind == Indexed || w.oneIn(3))
      castTo("memref<6xi64, strided<[1]>>");
  } else if (!w.oneIn(4)) {
    castTo("memref<?xi64>");
  }

  for (bool isStore : {true, false}) {

    string at = format("{0}[{1}]", view, w.operand(w.roll(3)));
    string value = opaqueVector(w, lanes);
    string mask =
        w.oneIn(3)
            ? anyMask(w, {4})
            : w.value("arith.constant dense<{0}> : vector<4xi1>", w.oneIn(2));
    string types = format("{0}, vector<4xi1>, {1}", type, vector);
    if (kind == Indexed) {
      at += w.value("arith.constant dense<[{0}]> : {1}",
                    w.oneIn(3) ? w.permutation(4) : iota(4), vector)
                .insert(0, " [") +
            "]";
      types = format("{0}, {1}, vector<4xi1>, {1}", type, vector);
    }
    const char *names[][2] = {{"load", "store"},
                              {"gather", "scatter"},
                              {"maskedload", "maskedstore"},
                              {"expandload", "compressstore"}};
    string op =
        kind == Plain
            ? format("vector.{0} {1}{2} : {3}, {4}", names[kind][isStore],
                     isStore ? value + ", " : "", at, type, vector)
            : format("vector.{0} {1}, {2}, {3} : {4}{5}", names[kind][isStore],
                     at, mask, value, types, isStore ? "" : " into " + vector);
    if (isStore) {
      w.emit("{0}", op);
    } else if (kind == Indexed && w.oneIn(3)) {
      // The lanes that this mask leaves out have no defined value.
      string outer = anyMask(w, {4});
      string some = w.value("vector.mask {0} {{ {1} } : vector<4xi1> -> {2}",
                            outer, op, vector);
      string both = w.value("arith.andi {0}, {1} : vector<4xi1>", outer, mask);
      w.observeVector(w.value("arith.select {0}, {1}, {2} : vector<4xi1>, {3}",
                              both, some, value, vector),
                      lanes);
    } else {
      w.observeVector(w.value("{0}", op), lanes);
    }
  }
  w.observeVector(w.value("vector.load {0}[{1}] : {2}, {3}", buffer, zero,
                          all.memref(), all.vector()),
                  all);
  w.emit("memref.dealloc {0} : {1}", buffer, all.memref());
}

static const Family families[] = {
    {"fold-vector-copy", 12, copy},
    {"fold-vector-overwrite", 15, overwrite},
    {"fold-vector-rearrange", 12, rearrange},
    {"fold-vector-tile", 6, insertWrittenTile},
    {"fold-vector-memory", 20, accessMemory},
};
