// Statements on unranked and unsigned tensors. While one of these families is
// enabled, `Writer::carriedType` gives such types to loops and calls too.

#include "Control.h"

using namespace mlir::braid::test::generator;

static Tensor computeNew(Writer &w, const Tensor &from) {
  return w.map({from}, w.emptyLike(from), /*readsOutput=*/false);
}

/// Gives an unranked tensor its rank again.
static Tensor restoreRank(Writer &w, const Tensor &t) {
  Type type = t.type.withForm(Type::Plain);
  if (!type.rank() || w.oneIn(3))
    return w.cast(t, type);
  Strings sizes;
  for (unsigned position = 0; position < type.rank(); ++position)
    sizes.push_back(w.sizeOf(t, position));
  Type list = Type::get({type.rank()}, "index");
  return w.tensor(type, "tensor.reshape {0}({1}) : ({0:t}, {1:t}) -> {2}", t,
                  w.tensor(list, "tensor.from_elements {0} : {1}", sizes, list),
                  type);
}

static Tensor makeUnranked(Writer &w, const Type &type, unsigned depth);

static Tensor callUnranked(Writer &w, const Type &type, unsigned depth) {
  string name = w.fresh("@f");
  auto call = [&](const string &fuel) {
    return w.tensor(type, "func.call {0}({1}, {2}) : (index, i64) -> {3}", name,
                    fuel, w.scope.number, type);
  };
  string header =
      format("func.func {0}{1}(%fuel: index, %number: i64) -> {2}{3}",
             w.oneIn(3) ? "" : "private ", name, type,
             w.oneIn(3) ? "" : " attributes {no_inline}");
  w.function(header, [&] {
    w.scope.number = "%number";
    if (w.oneIn(2))
      return w.emit("return {0} : {0:t}", makeUnranked(w, type, depth));
    string more = w.value("arith.cmpi ult, {0}, %fuel : index", w.constant(0));
    w.emit("return {0} : {0:t}", writeIf(w, more, {type}, [&](bool isThen) {
             return Tensors{isThen
                                ? call(w.value("arith.subi %fuel, {0} : index",
                                               w.constant(1)))
                                : makeUnranked(w, type, depth)};
           }));
  });
  return call(w.operand(w.roll(3)));
}

/// A tensor that nothing else shares, so that it needs no copy.
static Tensor makeUnranked(Writer &w, const Type &type, unsigned depth) {
  unsigned kind = depth ? w.roll(5) : 0;
  if (kind == 0)
    return w.cast(computeNew(w, w.pick(type.withForm(Type::Plain))), type);
  if (kind == 1)
    return writeIf(w, w.condition(), {type}, [&](bool) {
      return Tensors{makeUnranked(w, type, depth - 1)};
    })[0];
  if (kind > 2)
    return callUnranked(w, type, depth - 1);
  return writeFor(
      w, tripCount(w), {makeUnranked(w, type, depth - 1)},
      [&](const string &, const Tensors &carried) {
        return Tensors{w.cast(computeNew(w, restoreRank(w, carried[0])), type)};
      })[0];
}

static void unranked(Writer &w) {
  Type type = w.looseType();
  auto work = [&] {
    Tensor t = makeUnranked(w, type.withForm(Type::Unranked), w.between(1, 2));
    if (w.oneIn(4))
      w.observe(w.value("tensor.rank {0} : {0:t}", t), "index");
    t = restoreRank(w, t);
    w.add(w.oneIn(3) ? t : computeNew(w, t));
  };
  if (w.oneIn(2))
    return work();
  writeFor(w, tripCount(w), {}, [&](const string &index, const Tensors &) {
    w.scope.number = w.mixIndices(w.scope.number, {index});
    work();
    w.statements(w.roll(2));
    return w.finishBlock({});
  });
}

static void changeForm(Writer &w) {
  Type type = w.carriedType();
  w.add(w.pick(type));
}

static const Family families[] = {
    {"unranked", 10, unranked, Nests},
    // Braid may then have to copy one, and so refuse the program.
    {"unranked-anywhere", 2, changeForm},
    {"unsigned", 8, changeForm},
};
