// Statements that take tensors apart and put them together.

#include "Slices.h"

#include "Control.h"

using namespace mlir::braid::test::generator;

static Type sliceableType(Writer &w) {
  Type type = w.looseType();
  return type.rank() && type.count() ? type : w.anyType(1);
}

/// Takes a slice, works on it or not, and puts a slice back or not.
static void update(Writer &w) {
  Tensor whole = w.pick(sliceableType(w));
  Slice slice = w.slice(whole.type, /*mayBeEmpty=*/true);
  Tensor part = w.extractSlice(whole, slice);
  auto work = [&] {
    Type type = part.type;
    if (unsigned kind = w.roll(7); kind == 0) {
      part = w.map({w.extractSlice(whole, w.move(whole.type, slice))}, part,
                   w.oneIn(2));
    } else if (kind == 1) {
      for (Dim &dim : type.dims)
        dim.kind = w.oneIn(2) ? Dim::Static : Dim::Dynamic;
      part = w.map({}, w.cast(part, type), /*readsOutput=*/true);
    } else if (kind == 2) {
      part = w.map({part}, w.emptyLike(part), /*readsOutput=*/false);
    } else if (kind == 3 && type.rank() < 3) {
      part = gather(w, w.pick(type));
    }
    w.add(part);
    w.statements(w.roll(3));
    return w.insertSlice(w.pick(slice.type), whole,
                         w.oneIn(4) ? w.move(whole.type, slice) : slice);
  };
  if (!w.oneIn(5))
    return w.add(work());
  w.add(writeIf(w, w.condition(), {whole.type}, [&](bool isThen) {
    if (!isThen)
      return Tensors{whole};
    w.add(work());
    return w.finishBlock({whole.type});
  }));
}

static void extract(Writer &w) {
  Tensor t = w.pick(sliceableType(w));
  do
    t = w.extractSlice(t, w.slice(t.type, /*mayBeEmpty=*/true));
  while (t.type.rank() && t.type.count() > 1 && w.oneIn(4));
  w.add(t);
}

Tensor mlir::braid::test::generator::embed(Writer &w, const Tensor &part,
                                           const string &background) {
  Type extent = part.type;
  while (!extent.rank() ||
         (!w.isStock && extent.rank() < maxRank && w.oneIn(4)))
    extent.dims.insert(extent.dims.begin() + w.roll(extent.rank() + 1), {1});
  Integers sizes = extent.sizes();
  for (int64_t position : w.permutation(sizes.size())) {
    Integers larger = sizes;
    larger[position] += w.oneIn(2) ? sizes[position] : w.roll(3);
    if (Type::get(larger).count() <= maxElements)
      sizes = larger;
  }
  Type type = w.typeOf(sizes, extent.element);
  for (const Tensor &t : w.scope.live)
    if (t.type.element == type.element && w.oneIn(2) &&
        llvm::equal(t.type.dims, extent.dims,
                    [](Dim a, Dim b) { return a.size >= b.size; }))
      type = t.type.withForm(Type::Plain);
  Slice slice = w.place(type, extent);
  slice.type = part.type;
  Tensor whole =
      w.oneIn(2)
          ? w.pick(type)
          : w.tensor(type, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}",
                     background, type.element, w.empty(type), type);
  return w.insertSlice(part, whole, slice);
}

static void embedAny(Writer &w) {
  Tensor part = w.pick(w.anyType());
  w.add(embed(w, part, w.scalar(part.type.element)));
}

/// The slice that is all of `type`, but for `size` elements of one dimension.
static Slice along(Writer &w, const Type &type, unsigned position, Dim size) {
  Slice slice{
      Strings(type.rank(), "0"), {}, Strings(type.rank(), "1"), type, type};
  slice.extent.dims[position] = size;
  slice.type = slice.extent;
  for (Dim dim : slice.type.dims)
    slice.sizes.push_back(w.size(dim));
  return slice;
}

/// Takes a tensor apart, works on the halves, and puts some of them back.
static void halve(Writer &w, const Tensor &whole) {
  Integers sizes = whole.type.sizes();
  unsigned position = w.roll(sizes.size());
  if (sizes[position] < 2)
    position = llvm::max_element(sizes) - sizes.begin();
  int64_t size = sizes[position] / 2, stride = w.between(1, 2);
  if (!size)
    return w.add(whole);
  Slice base = along(w, whole.type, position, {size});
  if (w.oneIn(2))
    base.type = w.dropUnitDims(base.type);
  auto place = [&](unsigned half) {
    Slice slice = base;
    bool overlaps = w.oneIn(16);
    slice.offsets[position] = w.mixed(overlaps      ? 1
                                      : stride == 1 ? half * size
                                                    : half);
    slice.strides[position] = std::to_string(overlaps ? 1 : stride);
    return slice;
  };
  Slice places[] = {place(0), place(1)};
  Tensors parts{w.extractSlice(whole, places[0]),
                w.extractSlice(whole, places[1])};
  auto work = [&](unsigned count) {
    for (; count; --count) {
      unsigned half = w.roll(2), kind = w.roll(9);
      Tensor &part = parts[half];
      if (w.oneIn(6))
        w.add(part);
      if (kind < 3) {
        part = w.map({parts[1 - half]}, part, w.oneIn(2));
      } else if (kind < 5) {
        part = w.map(parts, w.emptyLike(part), /*readsOutput=*/false);
      } else if (kind < 6) {
        part =
            w.map({w.extractSlice(whole, place(w.roll(2)))}, part, w.oneIn(2));
      } else if (kind < 7 && part.type.rank() < 3) {
        part = gather(w, w.choose(parts));
      } else {
        w.add(part);
        if (part.type.count() > 1 && w.hasRoom() && w.oneIn(2))
          halve(w, w.pick(base.type));
        else
          w.statements(1);
        part = w.pick(base.type);
      }
    }
  };
  work(w.roll(4));
  Tensor result = whole;
  for (unsigned count = w.between(1, 3), half = w.roll(2); count; --count) {
    result = w.insertSlice(parts[w.oneIn(8) ? 1 - half : half], result,
                           w.oneIn(8) ? place(half) : places[half]);
    half = 1 - half;
    if (count > 1)
      work(w.oneIn(4));
  }
  w.add(result);
}

/// Updates the elements before and after a cut that is not a constant. They
/// may overlap by one.
static void sides(Writer &w) {
  Type type = w.anyType(1, 3);
  unsigned position = w.roll(type.rank());
  if (type.dims[position].size < 8) {
    type.dims[position].size = 8;
    if (type.count() > maxElements)
      type = type.select({std::exchange(position, 0)});
  }
  Tensor whole = w.pick(type);
  auto plus = [&](const string &n, int64_t more) {
    return w.value("arith.addi {0}, {1} : index", n, w.constant(more));
  };
  string cut = plus(w.below(2), 2);
  Slice before = along(w, type, position, {2, Dim::Dynamic});
  before.type.dims[position].kind = Dim::Varying;
  before.sizes[position] = w.oneIn(2) ? cut : plus(cut, w.roll(2));
  Slice after = before;
  before.offsets[position] = std::to_string(w.roll(2));
  after.offsets[position] = w.oneIn(2) ? cut : plus(cut, 1);
  Tensors parts{w.extractSlice(whole, before), w.extractSlice(whole, after)};
  for (unsigned side : {0, 1})
    parts[side] = w.map({parts[1 - side]}, parts[side], /*readsOutput=*/true);
  w.add(w.insertSlice(parts[1], w.insertSlice(parts[0], whole, before), after));
}

/// Makes a tensor one row longer or shorter and keeps its type, so that a loop
/// may carry it.
static void resize(Writer &w) {
  Type type = w.looseType();
  if (type.isExact()) {
    if (!type.rank() || !type.count() || type.count() > 12)
      type = w.newType(1);
    Type loose = type;
    Dim &dim = loose.dims[w.roll(type.rank())];
    dim = {std::min<int64_t>(dim.size, 2), Dim::Varying};
    w.add(w.cast(w.pick(type), loose));
    type = loose;
  }
  unsigned position =
      llvm::find_if(type.dims,
                    [](Dim dim) { return dim.kind == Dim::Varying; }) -
      type.dims.begin();
  Tensor t = w.pick(type);
  string size = w.sizeOf(t, position), one = w.constant(1);
  Slice row = along(w, type, position, {1}), rest = row;
  rest.type = type;
  if (w.oneIn(2)) {
    rest.sizes[position] =
        w.value("arith.maxui {0}, {1} : index",
                w.value("arith.subi {0}, {1} : index", size, one),
                w.constant(type.dims[position].size));
    rest.offsets[position] =
        w.value("arith.subi {0}, {1} : index", size, rest.sizes[position]);
    return w.add(w.extractSlice(t, rest));
  }
  rest.sizes[position] = w.value("arith.addi {0}, {1} : index", size, one);
  Strings sizes = rest.sizes;
  llvm::erase_if(sizes, isLiteral);
  Tensor longer = w.tensor(type, "tensor.empty({0}) : {1}", sizes, type);
  rest.sizes[position] = row.offsets[position] = size;
  longer = w.insertSlice(t, longer, rest);
  if (type.rank() == 1)
    return w.add(w.tensor(type, "tensor.insert {0} into {1}[{2}] : {1:t}",
                          w.scalar(type.element), longer, size));
  row.type = w.dropUnitDims(row.type);
  w.add(w.insertSlice(w.pick(row.type), longer, row));
}

static const Family families[] = {
    {"slice-update", 45, update, Stock},
    {"slice-extract", 30, extract, Stock},
    {"slice-embed", 20, embedAny, Stock},
    {"slice-halves", 20, [](Writer &w) { halve(w, w.pick(w.anyType(1))); },
     Stock},
    {"slice-sides", 6, sides, Stock},
    {"resize", 18, resize, Stock},
};
