// Idioms for the rewrites of `linalg`.

#include "Idioms.h"
#include "braid/compat/Fill.h"

using namespace mlir::braid::test::generator;

static Tensor inputOrFill(Site &s, const Type &type) {
  return s.w.oneIn(3) ? s.fill(s.w.scalar(type.element), type) : s.input(type);
}

static void copy(Site &s) {
  Writer &w = s.w;
  Type type = w.anyType();
  bool widens = w.oneIn(2);
  Tensor from = inputOrFill(s, widens ? type.withElement("i32") : type);
  Tensor to = widens       ? inputOrFill(s, type.withElement("i64"))
              : w.oneIn(3) ? from
                           : inputOrFill(s, type);
  s.use(w.tensor(to.type,
                 "linalg.copy {{cast = #linalg.type_fn<cast_{0}>} "
                 "ins({1} : {1:t}) outs({2} : {2:t}) -> {2:t}",
                 w.oneIn(4) ? "signed" : "unsigned", from, to));
}

static void extractOfFill(Site &s) {
  Writer &w = s.w;
  Type type = w.anyType().withElement("i64");
  string element =
      mlir::braid::compat::fillConverts && w.oneIn(2) ? "i32" : "i64";
  w.observe(w.tensor(type, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}",
                     w.scalar(element), element, w.empty(type), type));
}

/// Operands that are each static in other dimensions.
static void add(Site &s) {
  Writer &w = s.w;
  Type type = w.anyType(1, 2).withElement("i64"), result = s.retype(type);
  Tensors inputs{s.input(s.retype(type)), s.input(s.retype(type))};
  for (auto [dim, first] : llvm::zip_equal(result.dims, inputs[0].type.dims))
    dim.size += first.isStatic() ? 0 : s.error();
  s.use(w.tensor(result, "linalg.add ins({0} : {0:t}) outs({1} : {2}) -> {2}",
                 inputs, s.input(result), result));
}

static void convolve(Site &s) {
  Writer &w = s.w;
  int64_t size = w.between(1, 4), window = w.between(1, 3);
  Tensors inputs{s.input(s.retype(Type::get({size + window - 1}))),
                 s.input(s.retype(Type::get({window})))};
  Tensor sums = s.input(s.retype(Type::get({size})));
  sums.type.dims[0].size += sums.type.isStatic() ? 0 : s.error();
  sums = w.tensor(sums.type,
                  "linalg.conv_1d ins({0} : {0:t}) outs({1} : {1:t}) -> {1:t}",
                  inputs, sums);
  s.use(w.cast(sums, sums.type.asStatic()));
}

/// Yields its input, for all elements or only for a diagonal.
static void identity(Site &s) {
  Writer &w = s.w;
  int64_t size = w.between(1, 3);
  Type type = s.retype(Type::get({size, size}, w.anyElement()));
  bool isDiagonal = w.oneIn(2);
  string map = isDiagonal ? affineMap(1, Integers{0, 0})
                          : affineMap(2, w.permutation(2));
  Tensor from = w.pick(s.retype(type)), to = w.pick(type);
  string item = w.fresh();
  s.use(
      w.tensor(type,
               "linalg.generic {{indexing_maps = [{0}, {0}], iterator_types = "
               "[{1}]} ins({2} : {2:t}) outs({3} : {3:t}) {{\n"
               "^bb0({4}: {5}, {6}: {5}):\nlinalg.yield {4} : {5}\n} -> {3:t}",
               map, Strings(isDiagonal ? 1 : 2, "\"parallel\""), from, to, item,
               type.element, w.fresh()));
}

static void transposes(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.newType(w.between(2, 3)));
  Integers kept, added;
  for (int64_t position : iota(type.rank()))
    (w.oneIn(3) ? added : kept).push_back(position);
  Tensor t = inputOrFill(s, type);
  if (w.oneIn(2))
    t = w.tensor(type,
                 "linalg.broadcast ins({0} : {0:t}) outs({1} : {2}) "
                 "dimensions = [{3}]",
                 s.input(type.select(kept)), w.destination(type), type, added);
  for (unsigned count = w.between(1, 2); count; --count) {
    Integers permutation = w.permutation(type.rank());
    type = type.select(permutation);
    t = w.tensor(type,
                 "linalg.transpose ins({0} : {0:t}) outs({1} : {2}) "
                 "permutation = [{3}]",
                 t, w.destination(type), type, permutation);
  }
  s.use(t);
}

/// Inserts pads into a fill of the same value. They may overlap.
static void padsIntoFill(Site &s) {
  Writer &w = s.w;
  Type type = Type::get({w.between(14, 20)}, w.anyElement());
  string scalar = w.scalar(type.element);
  Tensor whole = s.fill(scalar, w.oneIn(4) ? s.retype(type) : type);
  for (unsigned count = w.between(1, 2); count; --count) {
    Tensor part =
        s.pad(s.input(w.typeOf({w.between(1, 3)}, type.element)), scalar);
    whole = w.insertSlice(part, whole, w.place(type, part.type));
  }
  s.use(whole);
}

/// Packs a matrix, and may unpack all or part of it and pack that again.
static void packs(Site &s) {
  Writer &w = s.w;
  unsigned position = w.roll(2), kind = w.roll(4);
  int64_t tile = w.between(2, 3), tiles = w.between(1, 2);
  Type full = Type::get({2, 2}, w.anyElement()), packed = full;
  full.dims[position].size = tile * tiles;
  packed.dims[position].size = tiles;
  if (kind > 1 && w.oneIn(2))
    full.dims[position].kind = packed.dims[position].kind = Dim::Dynamic;
  packed.dims.push_back({tile});
  Type partial = full;
  --partial.dims[position].size;
  string layout =
      format("inner_dims_pos = [{0}] inner_tiles = [{1}]", position, tile);
  string scalar = w.scalar(full.element);
  auto pack = [&](const Tensor &t, bool pads) {
    string padding = w.oneIn(2) ? scalar : w.scalar(full.element);
    return w.tensor(
        packed, "linalg.pack {0} {1}{2} into {3} : {0:t} -> {3:t}", t,
        pads ? format("padding_value({0} : {1}) ", padding, full.element) : "",
        layout, w.destination(packed));
  };
  bool pads = w.oneIn(2);
  Type type = pads && !w.oneIn(3) ? partial : full;
  Tensor t = kind == 0   ? w.tensor(type, "arith.constant {0} : {1}",
                                    w.dense(type, /*isSplat=*/true), type)
             : kind == 1 ? s.fill(scalar, type)
                         : w.pick(type);
  t = pack(t, pads);
  if (w.oneIn(4))
    return s.use(t);
  if (w.oneIn(3))
    t = w.insert(t);
  type = w.oneIn(2) ? partial : full;
  t = w.tensor(type, "linalg.unpack {0} {1} into {2} : {0:t} -> {2:t}", t,
               layout, w.destination(type));
  if (w.oneIn(3)) {
    Slice slice{{"0", "0"}, {}, {"1", "1"}, type, type};
    slice.type.dims[1 - position].size = 1;
    for (Dim dim : slice.type.dims)
      slice.sizes.push_back(w.size(dim));
    t = w.extractSlice(t, slice);
  } else if (w.oneIn(3)) {
    t = pack(t, /*pads=*/type == partial);
  }
  s.use(t);
}

static const Family families[] = {
    {"idiom-linalg", 30,
     [](Writer &w) {
       writeIdiom(w, {copy, copy, extractOfFill, add, convolve, identity,
                      padsIntoFill});
     }},
    {"idiom-transpose", 15, [](Writer &w) { writeIdiom(w, {transposes}); }},
    {"idiom-pack", 15, [](Writer &w) { writeIdiom(w, {packs}); }},
};
