// Statements of `linalg` other than the elementwise `linalg.generic`.

#include "Writer.h"

using namespace mlir::braid::test::generator;

/// An op whose reductions are exact in any order, and that keeps floats small.
static const char *getCombiner(const Type &type) {
  return type.isFloat() ? "arith.maximumf" : "arith.addi";
}

/// `type` with one more dimension, if it has room for it.
static Type extend(Writer &w, Type type, unsigned position) {
  int64_t size = std::min<int64_t>(w.between(1, 3), maxElements / type.count());
  type.dims.insert(type.dims.begin() + position, w.dim(size));
  return type;
}

static Integers shuffle(Writer &w, const Integers &positions) {
  if (w.oneIn(2))
    return positions;
  Integers shuffled;
  for (int64_t i : w.permutation(positions.size()))
    shuffled.push_back(positions[i]);
  return shuffled;
}

/// With permutations, broadcasts, reductions and several results.
static void generic(Writer &w) {
  Type space = w.anyType();
  std::vector<Integers> inputMaps{iota(space.rank())};
  bool broadcasts = space.rank() < maxRank && w.oneIn(3);
  if (broadcasts)
    space = extend(w, space, space.rank());
  Strings iterators;
  Integers parallel;
  bool reduces = false, mayReduce = w.oneIn(2);
  for (unsigned position = 0; position < space.rank(); ++position) {
    // The first input gives the sizes of the reductions.
    bool isReduction =
        mayReduce && position < inputMaps[0].size() && w.oneIn(2);
    reduces |= isReduction;
    iterators.push_back(isReduction ? "\"reduction\"" : "\"parallel\"");
    if (!isReduction)
      parallel.push_back(position);
  }
  for (unsigned count = w.roll(3); count; --count) {
    inputMaps.push_back(shuffle(w, iota(space.rank())));
    llvm::erase_if(inputMaps.back(), [&](int64_t) { return w.oneIn(4); });
  }

  Tensors inputs, outputs;
  Strings maps, items, arguments;
  for (const Integers &map : inputMaps) {
    inputs.push_back(w.pick(space.select(map)));
    maps.push_back(affineMap(space.rank(), map));
  }
  bool readsOutputs = reduces || w.oneIn(3);
  for (unsigned count = w.oneIn(3) ? w.between(2, 3) : 1; count; --count) {
    Integers map = shuffle(w, parallel);
    Type type = space.select(map);
    outputs.push_back(readsOutputs ? w.pick(type) : w.destination(type));
    maps.push_back(affineMap(space.rank(), map));
  }
  for (size_t i = 0; i < maps.size(); ++i) {
    items.push_back(w.fresh());
    arguments.push_back(items.back() + ": " + space.element);
  }
  Tensors results = w.declare(typesOf(outputs));
  w.emit("{0} = linalg.generic {{indexing_maps = [{1}], iterator_types = [{2}]}"
         " ins({3} : {3:t}) outs({4} : {4:t}) {{\n^bb0({5}):",
         results, maps, iterators, inputs, outputs, arguments);
  string sum = w.scope.number;
  if (space.rank() && w.oneIn(4))
    sum = w.mixIndices(
        sum, {w.value("linalg.index {0} : index", w.roll(space.rank()))});
  Strings yielded;
  for (size_t i = 0; i < inputs.size(); ++i)
    if (!i || !w.oneIn(8))
      sum = w.mix(w.widen(items[i], space.element), sum);
  for (size_t i = inputs.size(); i < items.size(); ++i) {
    if (!yielded.empty())
      sum = w.mix(sum, w.scope.number);
    string item = w.oneIn(5) ? items[w.roll(inputs.size())]
                             : w.narrow(sum, space.element);
    yielded.push_back(readsOutputs
                          ? w.value("{0} {1}, {2} : {3}", getCombiner(space),
                                    items[i], item, space.element)
                          : item);
  }
  w.emit("linalg.yield {0} : {1}\n} -> ({2:t})", yielded,
         Strings(yielded.size(), space.element), results);
  w.add(results);
}

static Tensor named(Writer &w, const string &op, const Tensors &inputs,
                    const Tensor &output) {
  return w.tensor(output.type,
                  "linalg.{0} ins({1} : {1:t}) outs({2} : {2:t}) -> {2:t}", op,
                  inputs, output);
}

static void fill(Writer &w) {
  Type type = w.looseType();
  w.add(w.tensor(type, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}",
                 w.scalar(type.element), type.element, w.destination(type),
                 type));
}

static void elementwise(Writer &w) {
  Type type = w.anyType();
  unsigned kind = w.roll(3);
  Tensors inputs = w.pick(Types(kind ? 2 : 1, type));
  Tensor output = kind && w.oneIn(3) ? w.choose(inputs) : w.destination(type);
  if (kind == 2)
    return w.add(
        w.tensor(type, "linalg.map {{ {0} } ins({1} : {1:t}) outs({2} : {2:t})",
                 getCombiner(type), inputs, output));
  w.add(named(w,
              !kind            ? "copy"
              : type.isFloat() ? "max"
                               : "add",
              inputs, output));
}

static void transpose(Writer &w) {
  Tensor t = w.pick(w.anyType(w.oneIn(8) ? 1 : 2));
  Integers order = w.permutation(t.type.rank());
  if (llvm::is_sorted(order) && !w.oneIn(4))
    std::reverse(order.begin(), order.end());
  Type type = t.type.select(order);
  w.add(w.tensor(type,
                 "linalg.transpose ins({0} : {0:t}) outs({1} : {1:t}) "
                 "permutation = [{2}]",
                 t, w.destination(type), order));
}

static void broadcast(Writer &w) {
  Tensor t = w.pick(w.anyType(0, maxRank - 1));
  Type type = t.type;
  Integers added;
  do {
    added.push_back(
        w.between(added.empty() ? 0 : added.back() + 1, type.rank()));
    type = extend(w, type, added.back());
  } while (type.rank() < maxRank && w.oneIn(3));
  w.add(w.tensor(type,
                 "linalg.broadcast ins({0} : {0:t}) outs({1} : {1:t}) "
                 "dimensions = [{2}]",
                 t, w.destination(type), added));
}

static void reduce(Writer &w) {
  Tensor t = w.pick(w.anyType(1));
  Integers kept, reduced;
  int64_t first = w.roll(t.type.rank());
  for (int64_t position : iota(t.type.rank()))
    (position == first || w.oneIn(3) ? reduced : kept).push_back(position);
  Type type = t.type.select(kept);
  w.add(w.tensor(type,
                 "linalg.reduce {{ {0} } ins({1} : {1:t}) outs({2} : {2:t}) "
                 "dimensions = [{3}]",
                 getCombiner(type), t, w.pick(type), reduced));
}

static void matmul(Writer &w) {
  Type left = w.anyType(2, 2);
  if (left.element == "i1")
    left.element = "i64";
  int64_t longest = std::max(left.dims[0].size, left.dims[1].size);
  Dim columns = w.oneIn(2) && left.dims[1].size * longest <= maxElements
                    ? left.dims[1]
                    : w.dim(w.between(1, maxElements / longest > 3 ? 3 : 1));
  Tensors inputs = w.pick({left, left.withDims({left.dims[1], columns})});
  Tensor product = named(w, "matmul", inputs,
                         w.pick(left.withDims({left.dims[0], columns})));
  // Floats become small again.
  w.add(left.isFloat() ? w.map({}, product, /*readsOutput=*/true) : product);
}

/// Updates each element of a tensor of floats.
static Tensor mapFloats(Writer &w, const Tensor &t,
                        llvm::function_ref<string(const string &)> compute) {
  unsigned rank = t.type.rank();
  string item = w.fresh();
  Tensor result = w.tensor(
      t.type,
      "linalg.generic {{indexing_maps = [{0}], iterator_types = [{1}]} "
      "outs({2} : {2:t}) {{\n^bb0({3}: f32):",
      affineMap(rank, iota(rank)), Strings(rank, "\"parallel\""), t, item);
  w.emit("linalg.yield {0} : f32\n} -> {1:t}", compute(item), t);
  return result;
}

/// Its inputs are 0 or 30, so each result is close to 0 or to some `1 / n`, and
/// rounding errors do not change the whole number that is made from it.
static void softmax(Writer &w) {
  Type type = w.anyType(1).withElement("f32");
  auto constant = [&](const char *literal) {
    return w.value("arith.constant {0} : f32", literal);
  };
  Tensor input = mapFloats(w, w.pick(type), [&](const string &item) {
    string isLow =
        w.value("arith.cmpf olt, {0}, {1} : f32", item, constant("15.0"));
    return w.value("arith.select {0}, {1}, {2} : f32", isLow, constant("0.0"),
                   constant("30.0"));
  });
  Tensor shares = w.tensor(type,
                           "linalg.softmax dimension({0}) ins({1} : {1:t}) "
                           "outs({2} : {1:t}) -> {1:t}",
                           w.roll(type.rank()), input,
                           w.oneIn(3) ? input : w.destination(type));
  w.add(mapFloats(w, shares, [&](const string &item) {
    string scaled =
        w.value("arith.mulf {0}, {1} : f32", item, constant("24.37"));
    return w.narrow(w.widen(scaled, "f32"), "f32");
  }));
}

/// Packs, and mostly unpacks again after other work. Or only unpacks.
static void pack(Writer &w) {
  Type type = w.anyType(1, maxRank - 1);
  Integers tiled = w.permutation(type.rank());
  tiled.resize(w.between(1, std::min(type.rank(), maxRank - type.rank())));
  Type outer = type;
  Dims inner;
  Strings tiles;
  bool pads = w.oneIn(5);
  for (int64_t position : tiled) {
    Dim &dim = outer.dims[position];
    Dim tile = w.dim(w.oneIn(5) && dim.size < 7 ? dim.size : w.between(1, 3));
    pads |= dim.size % tile.size != 0;
    dim.size = llvm::divideCeil(dim.size, tile.size);
    if (!tile.isStatic())
      dim.kind = Dim::Dynamic;
    if (w.oneIn(6))
      dim = w.dim(dim.size);
    inner.push_back(tile);
    tiles.push_back(w.size(tile));
  }
  Integers order = shuffle(w, iota(type.rank()));
  Type packed = outer.select(order);
  llvm::append_range(packed.dims, inner);
  string layout =
      format("inner_dims_pos = [{0}] inner_tiles = [{1}]", tiled, tiles);
  if (!llvm::is_sorted(order) || w.oneIn(4))
    layout = format("outer_dims_perm = [{0}] {1}", order, layout);

  if (!w.oneIn(5)) {
    w.add(w.tensor(packed, "linalg.pack {0} {1}{2} into {3} : {0:t} -> {3:t}",
                   w.pick(type),
                   pads ? format("padding_value({0} : {1}) ",
                                 w.scalar(type.element), type.element)
                        : "",
                   layout, w.destination(packed)));
    if (w.oneIn(3))
      return;
    w.statements(w.roll(3));
  }
  w.add(w.tensor(type, "linalg.unpack {0} {1} into {2} : {0:t} -> {2:t}",
                 w.pick(packed), layout, w.destination(type)));
}

static const Family families[] = {
    {"linalg-generic", 30, generic},
    {"linalg-fill", 18, fill},
    {"linalg-elementwise", 15, elementwise},
    {"linalg-transpose", 12, transpose},
    {"linalg-broadcast", 10, broadcast},
    {"linalg-reduce", 8, reduce},
    {"linalg-matmul", 10, matmul},
    {"linalg-softmax", 3, softmax},
    {"linalg-pack", 12, pack},
};
