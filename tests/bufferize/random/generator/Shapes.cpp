// Statements that change the shape of a tensor, or make one from scalars.

#include "Slices.h"

using namespace mlir::braid::test::generator;

namespace {
/// The two types of an `expand_shape` or a `collapse_shape`.
struct Grouping {
  Type collapsed, expanded;
  Strings groups;

  /// Adds a dimension that stands for the next ones of `expanded`.
  void addGroup(const Dims &dims) {
    Integers positions;
    for (Dim dim : dims) {
      positions.push_back(expanded.rank());
      expanded.dims.push_back(dim);
    }
    Type group{dims};
    collapsed.dims.push_back(
        {group.count(), group.isStatic() ? Dim::Static : Dim::Dynamic});
    groups.push_back(format("[{0}]", positions));
  }

  Tensor expand(Writer &w, const Tensor &t) const {
    Strings sizes;
    for (Dim dim : expanded.dims)
      sizes.push_back(w.size(dim));
    return w.tensor(
        expanded,
        "tensor.expand_shape {0} [{1}] output_shape [{2}] : {0:t} into {3}", t,
        groups, sizes, expanded);
  }

  Tensor collapse(Writer &w, const Tensor &t) const {
    return w.tensor(collapsed,
                    "tensor.collapse_shape {0} [{1}] : {0:t} into {2}", t,
                    groups, collapsed);
  }
};
} // namespace

/// `count` sizes whose product is `size`.
static Integers factorize(Writer &w, int64_t size, unsigned count) {
  Integers factors(count, 1);
  for (int64_t prime = 2; size > 1; ++prime)
    for (; size % prime == 0; size /= prime)
      factors[w.roll(count)] *= prime;
  return factors;
}

static Grouping split(Writer &w, const Type &type) {
  Grouping grouping{type.withDims({}), type.withDims({}), {}};
  unsigned more = w.between(1, std::min(2u, maxRank - type.rank()));
  if (!type.rank()) {
    grouping.expanded.dims.assign(more, {1});
    return grouping;
  }
  Integers counts(type.rank(), 1);
  for (; more; --more)
    ++counts[w.roll(type.rank())];
  for (auto [dim, count] : llvm::zip_equal(type.dims, counts)) {
    Dims dims = Type::get(factorize(w, dim.size, count)).dims;
    for (unsigned i = dim.isStatic() ? 0 : w.between(1, 3); i; --i)
      dims[w.roll(count)].kind = Dim::Dynamic;
    grouping.addGroup(dims);
  }
  return grouping;
}

static Grouping join(Writer &w, const Type &type) {
  Grouping grouping{type.withDims({}), type.withDims({}), {}};
  if (type.isStatic() && type.count() == 1 && w.oneIn(2))
    return {type.withDims({}), type, {}};
  unsigned joined = w.between(1, type.rank() - 1);
  Dims dims;
  for (auto [position, dim] : llvm::enumerate(type.dims)) {
    if (position && position != joined && !w.oneIn(3))
      grouping.addGroup(std::exchange(dims, {}));
    dims.push_back(dim);
  }
  grouping.addGroup(dims);
  return grouping;
}

/// A tensor that is often a slice, and so not contiguous.
static Tensor pickView(Writer &w, unsigned minRank, unsigned rankLimit) {
  Tensor t = w.pick(w.anyType(minRank, rankLimit));
  if (!t.type.rank() || !w.oneIn(3))
    return t;
  Slice slice = w.slice(t.type);
  slice.type = slice.extent;
  return w.extractSlice(t, slice);
}

/// Changes the rank, and may change it back after other work.
static void regroup(Writer &w, bool expands) {
  Tensor t = expands ? pickView(w, 0, maxRank - 1) : pickView(w, 2, maxRank);
  Grouping grouping = expands ? split(w, t.type) : join(w, t.type);
  t = expands ? grouping.expand(w, t) : grouping.collapse(w, t);
  w.add(t);
  if (w.oneIn(2))
    return;
  w.statements(w.roll(3));
  t = w.pick(t.type);
  w.add(expands ? grouping.collapse(w, t) : grouping.expand(w, t));
}

static void reshape(Writer &w) {
  Tensor t = pickView(w, 0, maxRank);
  Type type =
      w.typeOf(factorize(w, t.type.count(), w.between(1, 3)), t.type.element);
  Type list = Type::get({type.rank()}, "index");
  Tensor shape;
  if (w.oneIn(3)) {
    list.element = w.choose<string>({"index", "i32", "i64"});
    shape =
        w.tensor(list, "arith.constant dense<[{0}]> : {1}", type.sizes(), list);
  } else {
    Strings sizes;
    for (int64_t size : type.sizes())
      sizes.push_back(w.operand(size));
    shape = w.tensor(list, "tensor.from_elements {0} : {1}", sizes, list);
  }
  w.add(w.tensor(type, "tensor.reshape {0}({1}) : ({0:t}, {1:t}) -> {2}", t,
                 shape, type));
}

static void cast(Writer &w) {
  Tensor t = w.pick(w.looseType());
  Type type = t.type;
  for (Dim &dim : type.dims)
    if (dim.kind != Dim::Varying && !w.oneIn(3))
      dim.kind = dim.isStatic() ? Dim::Dynamic : Dim::Static;
  w.add(w.tensor(type, "tensor.cast {0} : {0:t} to {1}", t, type));
}

/// Starts a block that takes the place of an element, and returns the place.
static Strings startElementBlock(Writer &w, unsigned rank) {
  Strings place, arguments;
  for (; rank; --rank) {
    place.push_back(w.fresh());
    arguments.push_back(place.back() + ": index");
  }
  w.emit("^bb0({0}):", arguments);
  return place;
}

static void pad(Writer &w) {
  Type type = w.looseType();
  Tensor t = w.pick(type.rank() ? type : w.anyType(1));
  type = t.type;
  Strings low(type.rank()), high(type.rank());
  for (int64_t position : w.permutation(type.rank())) {
    Dim &dim = type.dims[position];
    for (string *amount : {&low[position], &high[position]}) {
      int64_t more = w.roll(3);
      dim.size += more;
      if (type.count() > maxElements)
        dim.size -= std::exchange(more, 0);
      *amount = w.mixed(more);
      if (!isLiteral(*amount) && dim.isStatic() && !w.oneIn(4))
        dim.kind = Dim::Dynamic;
    }
  }
  string background = w.scalar(type.element), filler = background;
  Tensor padded = w.tensor(type, "tensor.pad {0} {1}low[{2}] high[{3}] {{", t,
                           w.oneIn(6) ? "nofold " : "", low, high);
  Strings place = startElementBlock(w, type.rank());
  if (w.oneIn(3))
    filler = w.narrow(w.mixIndices(w.scope.number, place), type.element);
  w.emit("tensor.yield {0} : {1}\n} : {2:t} to {3}", filler, type.element, t,
         type);
  bool isEmbedded = type.isExact() && type.count() && w.oneIn(2);
  w.add(isEmbedded ? embed(w, padded, background) : padded);
}

static void concat(Writer &w) {
  Type part = w.anyType(1);
  if (part.count() > maxElements / 2)
    part = w.newType(1);
  // The stock bufferizer writes invalid IR for some dynamic or empty parts.
  if (w.isStock)
    part = part.asStatic();
  unsigned position = w.roll(part.rank());
  Tensors parts{w.pick(part)};
  Type type = part;
  Dim &total = type.dims[position];
  do {
    if (!w.isStock && w.oneIn(3))
      part.dims[position] = w.dim(w.oneIn(10) ? 0 : w.between(1, 2));
    parts.insert(parts.begin() + w.roll(parts.size() + 1), w.pick(part));
    total.size += part.dims[position].size;
    if (!part.dims[position].isStatic())
      total.kind = Dim::Dynamic;
  } while (type.count() + part.count() <= maxElements && w.oneIn(4));
  if (!w.isStock && w.oneIn(6))
    type = w.typeOf(type.sizes(), type.element);
  w.add(w.tensor(type, "tensor.concat dim({0}) {1} : ({1:t}) -> {2}", position,
                 parts, type));
}

static void generate(Writer &w) {
  Type type = w.looseType();
  std::optional<Tensor> source;
  if (w.oneIn(2))
    source = w.pick(type);
  Tensor result =
      w.tensor(type, "tensor.generate {0} {{",
               source ? w.dynamicSizes(*source) : w.dynamicSizes(type));
  Strings place = startElementBlock(w, type.rank());
  string sum = w.mixIndices(w.scope.number, place);
  if (source) {
    string item = w.value("tensor.extract {0}[{1}] : {0:t}", *source, place);
    sum = w.mix(w.widen(item, type.element), sum);
  }
  w.emit("tensor.yield {0} : {1}\n} : {2}", w.narrow(sum, type.element),
         type.element, type);
  w.add(result);
}

static void fromElements(Writer &w) {
  Type type = w.anyType().asStatic();
  if (type.count() > 12)
    type = w.newType(w.roll(2)).asStatic();
  Tensor source = w.pick(type);
  Strings options{w.scalar(type.element), w.scalar(type.element)}, items;
  for (unsigned count = w.roll(3); count; --count)
    options.push_back(
        w.value("tensor.extract {0}[{1}] : {0:t}", source, w.indices(type)));
  for (int64_t count = type.count(); count; --count)
    items.push_back(w.choose(options));
  w.add(w.tensor(type, "tensor.from_elements {0} : {1}", items, type));
}

static void splat(Writer &w) {
  Type type = w.looseType();
  w.add(w.tensor(type, "tensor.splat {0}{1} : {2}", w.scalar(type.element),
                 type.isStatic() ? "" : format("[{0}]", w.dynamicSizes(type)),
                 type));
}

static const Family families[] = {
    {"expand", 18, [](Writer &w) { regroup(w, /*expands=*/true); }},
    {"collapse", 18, [](Writer &w) { regroup(w, /*expands=*/false); }},
    {"reshape", 10, reshape},
    {"cast", 18, cast, Stock},
    {"pad", 18, pad},
    {"concat", 15, concat, Stock},
    {"generate", 8, generate},
    {"from-elements", 8, fromElements},
    {"splat", 12, splat},
};
