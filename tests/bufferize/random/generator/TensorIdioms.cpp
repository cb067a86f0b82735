// Idioms for the rewrites of `tensor`, other than reshapes.

#include "Control.h"
#include "Idioms.h"

using namespace mlir::braid::test::generator;

static void casts(Site &s) {
  Writer &w = s.w;
  Tensor t = s.input(s.retype(w.anyType()));
  for (unsigned count = w.between(1, 2); count; --count) {
    Type type = s.retype(t.type);
    t = w.tensor(type, "tensor.cast {0} : {0:t} to {1}", t, type);
  }
  w.observe(w.value("tensor.rank {0} : {0:t}", t), "index");
  s.use(t);
}

/// Multiplies the sizes of a tensor that may have none.
static void unrankedSizes(Site &s) {
  Writer &w = s.w;
  Type type = w.oneIn(2) ? Type::get({}) : w.anyType();
  Tensor t = w.cast(w.pick(type), type.withForm(Type::Unranked));
  string rank = w.value("tensor.rank {0} : {0:t}", t);
  string i = w.fresh(), product = w.fresh(), one = w.constant(1);
  string count = w.value(
      "scf.for {0} = {1} to {2} step {3} iter_args({4} = {3}) -> index {{", i,
      w.constant(0), rank, one, product);
  w.emit("scf.yield {0} : index\n}",
         w.value("arith.muli {0}, {1} : index", product,
                 w.value("tensor.dim {0}, {1} : {0:t}", t, i)));
  w.observe(count, "index");
}

static void castOfEmpty(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.anyType(1));
  Tensor empty = w.cast(w.empty(type), s.retype(type));
  s.use(w.map({}, w.emptyLike(empty), /*readsOutput=*/false));
  s.use(w.map({}, empty, /*readsOutput=*/false));
}

static void elements(Site &s) {
  Writer &w = s.w;
  Type type = w.newType(w.roll(3)).asStatic();
  Tensor t = w.oneIn(3) ? w.pick(type) : s.literal(type);
  if (type.element == "i64") {
    Type indices = type.withElement("index");
    w.observe(
        w.value("tensor.extract {0}[{1}] : {2}",
                w.value("arith.index_cast {0} : {0:t} to {1}", t, indices),
                w.indices(type), indices),
        "index");
  }
  s.use(t);
}

static void insertIntoSplat(Site &s) {
  Writer &w = s.w;
  Type type = w.anyType().asStatic();
  string scalar = w.scalar(type.element);
  Tensor t = w.tensor(type, "tensor.splat {0} : {1}", scalar, type);
  s.use(w.tensor(type, "tensor.insert {0} into {1}[{2}] : {1:t}",
                 w.oneIn(4) ? w.scalar(type.element) : scalar, t,
                 w.indices(type)));
}

/// The body may load from a buffer that changes before the elements are read.
static void generate(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.anyType(1));
  Buffer cell = s.allocate(Type::get({}));
  Strings sizes = w.dynamicSizes(type), place, arguments;
  for (unsigned position = 0; position < type.rank(); ++position) {
    place.push_back(w.fresh());
    arguments.push_back(place.back() + ": index");
  }
  Tensor t =
      w.tensor(type, "tensor.generate {0} {{\n^bb0({1}):", sizes, arguments);
  string start =
      w.oneIn(2) ? w.value("memref.load {0}[] : {0:t}", cell) : w.scope.number;
  w.emit("tensor.yield {0} : {1}\n} : {2}",
         w.narrow(w.mixIndices(start, place), type.element), type.element,
         type);
  w.emit("memref.store {0}, {1}[] : {1:t}",
         w.mix(w.scope.number, w.scope.number), cell);
  w.observe(t);
  s.release(cell);
}

static void concat(Site &s) {
  Writer &w = s.w;
  Type part = w.newType(w.between(1, 2)), whole = s.retype(part);
  unsigned position = w.roll(part.rank());
  string scalar = w.oneIn(2) ? w.scalar(part.element) : "";
  Tensors parts(w.between(1, 3));
  for (Tensor &t : parts) {
    Type type = parts.size() == 1 && w.oneIn(3) ? whole : s.retype(part);
    t = scalar.empty() || w.oneIn(8) ? s.input(type) : s.fill(scalar, type);
  }
  whole.dims[position].size *= static_cast<int64_t>(parts.size());
  s.use(w.tensor(whole, "tensor.concat dim({0}) {1} : ({1:t}) -> {2}", position,
                 parts, whole));
}

/// A slice with many unit sizes, static or not, of which it drops some.
static Slice narrowSlice(Site &s, const Type &whole) {
  Writer &w = s.w;
  Type extent = whole;
  for (Dim &dim : extent.dims)
    dim.size = w.oneIn(2) ? 1 : dim.size;
  Slice slice = w.place(whole, s.retype(extent));
  slice.type = w.dropUnitDims(slice.type);
  return slice;
}

static void extractSlice(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.newType(w.between(1, 4)));
  Tensor part = w.extractSlice(s.input(type), narrowSlice(s, type));
  for (Dim &dim : part.type.dims)
    dim.size += dim.isStatic() ? 0 : s.error();
  s.use(w.cast(part, s.retype(part.type)));
}

/// Inserts a slice directly, or in the one iteration of an `scf.forall`.
static Tensor insert(Site &s, const Type &type, const Slice &slice) {
  Writer &w = s.w;
  Tensor part = s.input(slice.type);
  if (w.oneIn(2))
    return w.insertSlice(part, s.input(type), slice);
  Tensor whole = w.pick(type), shared = w.declare({type})[0];
  return w.tensor(
      type,
      "scf.forall ({0}) in ({1}) shared_outs({2} = {3}) -> ({3:t}) {{\n"
      "scf.forall.in_parallel {{\n"
      "tensor.parallel_insert_slice {4} into {2}{5} : {4:t} into {2:t}\n}\n}",
      w.fresh(), w.opaque(1), shared, whole, part, slice);
}

static void insertSlice(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.newType(w.between(1, 4)));
  Slice slice = narrowSlice(s, type);
  Tensor whole = insert(s, type, slice);
  if (w.oneIn(3))
    whole = w.insertSlice(s.input(slice.type), whole, slice);
  if (w.oneIn(3))
    s.use(w.extractSlice(whole, slice));
  s.use(whole);
}

/// Drops one of the unit sizes of `[1, m, n, 1]`, where `m` or `n` may be 1.
static void insertAmbiguous(Site &s) {
  Writer &w = s.w;
  Type type = Type::get({2, 3, 3, 2}), extent = Type::get({1, 1, 1, 1});
  for (unsigned position : {1, 2})
    extent.dims[position] = {w.between(1, 2), Dim::Dynamic};
  Slice slice = w.place(type, extent);
  slice.type =
      extent.select(w.oneIn(2) ? Integers{0, 1, 2} : Integers{1, 2, 3});
  // Constant operands would go to another pattern first.
  if (w.oneIn(2)) {
    slice.offsets = Strings(4, "0");
    slice.strides = Strings(4, "1");
    for (unsigned position : {1, 2})
      slice.sizes[position] = w.opaque(extent.dims[position].size);
  }
  s.use(insert(s, type, slice));
}

static void pads(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.newType(w.between(1, 2)));
  string scalar = w.scalar(type.element);
  Tensor t = s.pad(w.oneIn(4) ? s.fill(scalar, type) : s.input(type), scalar);
  if (w.oneIn(2))
    t = s.pad(t, w.oneIn(4) ? w.scalar(type.element) : scalar);
  s.use(t);
}

/// Casts a pad to a size that it has only if the branch is taken.
static void padUnderCondition(Site &s) {
  Writer &w = s.w;
  Dim size{w.between(1, 4), Dim::Dynamic};
  Type type{{size}, w.anyElement()};
  string scalar = w.scalar(type.element);
  Tensor source = w.create(type);
  Tensor t = w.tensor(type,
                      "tensor.pad {0} low[0] high[{1}] {{\n^bb0({2}: index):\n"
                      "tensor.yield {3} : {4}\n} : {0:t} to {0:t}",
                      source, w.opaque(2), w.fresh(), scalar, type.element);
  Type guess = Type::get({size.size + w.between(0, 2)}, type.element);
  string fits = w.value("arith.cmpi eq, {0}, {1} : index",
                        w.opaque(size.size + 2), w.constant(guess.count()));
  w.add(writeIf(w, fits, {guess}, [&](bool isThen) {
    return Tensors{isThen ? w.insert(w.cast(t, guess)) : w.pick(guess)};
  }));
}

static void maskedWrite(Site &s) {
  Writer &w = s.w;
  Type type = s.retype(w.newType(1));
  Tensor t = s.input(type);
  string lanes = format("vector<{0}x", w.between(1, 4));
  string vector = w.value("vector.broadcast {0} : {1} to {2}{1}>",
                          w.scalar(type.element), type.element, lanes);
  string mask = w.value("vector.create_mask {0} : {1}i1>", w.opaque(1), lanes);
  s.use(w.tensor(type,
                 "vector.mask {0} {{ vector.transfer_write {1}, {2}[{3}] : "
                 "{4}{5}>, {2:t} } : {4}i1> -> {2:t}",
                 mask, vector, t, w.constant(0), lanes, type.element));
}

static const Family families[] = {
    {"idiom-tensor", 30,
     [](Writer &w) {
       writeIdiom(w, {casts, unrankedSizes, castOfEmpty, elements,
                      insertIntoSplat, generate, maskedWrite});
     }},
    {"idiom-concat", 20, [](Writer &w) { writeIdiom(w, {concat}); }},
    {"idiom-slice", 25,
     [](Writer &w) {
       writeIdiom(w,
                  {extractSlice, extractSlice, insertSlice, insertAmbiguous});
     }},
    {"idiom-pad", 20,
     [](Writer &w) { writeIdiom(w, {pads, pads, pads, padUnderCondition}); }},
};
