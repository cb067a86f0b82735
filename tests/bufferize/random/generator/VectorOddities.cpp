// Valid vector ops on which upstream's rewrites fail. Its lowering does too, so
// each is in a place where simplification meets it and then removes it.

#include "VectorValues.h"

using namespace mlir::braid::test::generator;

/// Returns a `vector<2xi64>` that may be poison.
static string writeOddVector(Writer &w) {
  Type pair = Type::get({2});
  string table = w.value("arith.constant {0} : vector<2xi64>",
                         w.dense(pair, /*isSplat=*/false));
  string item = w.value("arith.constant 1 : i64");
  switch (w.roll(6)) {
  case 0:
    return w.value("vector.insert {0}, {1}[{2}] : i64 into vector<2xi64>", item,
                   table, w.constant(-1));
  case 1:
    return w.value(
        "vector.extract {0}[{1}] : vector<2xi64> from vector<2x2xi64>",
        w.value("vector.from_elements {0} : vector<2x2xi64>",
                Strings{item, item, item, w.scope.number}),
        w.constant(-1));
  case 2:
    return w.value("vector.bitcast {0} : vector<2xindex> to vector<2xi64>",
                   w.value("arith.constant dense<3> : vector<2xindex>"));
  case 3:
    return w.value("vector.mask {0}, {1} {{ vector.yield {2} : vector<2xi64> } "
                   ": vector<2xi1> -> vector<2xi64>",
                   w.value("arith.constant dense<true> : vector<2xi1>"), table,
                   opaqueVector(w, pair));
  case 4: {
    string lanes =
        w.value("vector.shuffle {0}, {0} [1, 0] : vector<i64>, vector<i64>",
                opaqueVector(w, Type()));
    return w.value(
        "vector.broadcast {0} : i64 to vector<2xi64>",
        w.value("vector.extract {0}[1] : i64 from vector<2xi64>", lanes));
  }
  default: {
    // The slice names one of many dimensions.
    Integers sizes(16, 1);
    sizes[0] = 2;
    Type column = Type::get(sizes);
    string source = opaqueVector(w, column);
    sizes[0] = 4;
    string tall = w.value("vector.shuffle {0}, {0} [0, 1, 1, 0] : {1}, {1}",
                          source, column.vector());
    string from = Type::get(sizes).vector();
    sizes.insert(sizes.begin(), 1);
    string to = Type::get(sizes).vector();
    sizes[1] = 2;
    string slice = w.value(
        "vector.extract_strided_slice {0} {{offsets = [0, 1], sizes = [1, 2], "
        "strides = [1, 1]} : {1} to {2}",
        w.value("vector.broadcast {0} : {1} to {2}", tall, from, to), to,
        Type::get(sizes).vector());
    return w.value("vector.shape_cast {0} : {1} to vector<2xi64>", slice,
                   Type::get(sizes).vector());
  }
  }
}

static void notChosen(Writer &w) {
  Type pair = Type::get({2});
  string odd = writeOddVector(w), chosen = opaqueVector(w, pair);
  w.observeVector(w.value("arith.select {0}, {1}, {2} : vector<2xi64>",
                          w.value("arith.constant true"), chosen, odd),
                  pair);
}

/// The row is known only once the body of the loop has been simplified.
static void elementsOfLateRow(Writer &w) {
  string square = opaqueVector(w, Type::get({2, 2})), row = w.fresh();
  string carried = w.fresh(), sum = w.fresh(), zero = w.constant(0);
  w.emit("{0}, {1} = scf.for {2} = {3} to {4} step {5} iter_args({6} = {3}, "
         "{7} = {8}) -> (index, i64) {{",
         w.fresh(), sum, w.fresh(), zero, w.constant(2), w.constant(1), row,
         carried, w.scope.number);
  w.scope.number = carried;
  Strings items;
  for (unsigned lane : {0, 1})
    items.push_back(
        w.value("vector.extract {0}[{1}, {2}] : i64 from vector<2x2xi64>",
                square, row, lane));
  w.observeVector(w.value("vector.from_elements {0} : vector<2xi64>", items),
                  Type::get({2}));
  w.emit("scf.yield {0}, {1} : index, i64\n}",
         w.value("arith.addi {0}, {1} : index", row, zero), w.scope.number);
  w.scope.number = sum;
}

static const Family family("fold-vector-oddities", 10, [](Writer &w) {
  w.oneIn(6) ? elementsOfLateRow(w) : notChosen(w);
});
