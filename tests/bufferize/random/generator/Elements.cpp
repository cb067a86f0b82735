// Statements that read and write elements, and keep the sizes.

#include "Control.h"

using namespace mlir::braid::test::generator;

static void compute(Writer &w) {
  Tensor first = w.pick(w.looseType());
  Tensors inputs{first};
  bool isExact = first.type.isExact();
  if (isExact && w.oneIn(2))
    inputs.push_back(w.pick(first.type));
  std::optional<Tensor> gathered;
  if (w.oneIn(5))
    gathered = first.type.count() && w.oneIn(2)
                   ? first
                   : w.pick(w.anyType(), /*mayRetire=*/false);
  bool isFresh = w.oneIn(2);
  Tensor output = first;
  if (isFresh && isExact && w.oneIn(4))
    output = w.empty(w.typeOf(first.type.sizes(), w.anyElement()));
  else if (isFresh)
    output = w.emptyLike(first);
  else if (isExact && w.oneIn(2))
    output = w.pick(first.type);
  bool readsOutput = !isFresh && w.oneIn(2);
  if (readsOutput && output.name == first.name && !w.oneIn(3))
    inputs.erase(inputs.begin());
  w.add(w.map(inputs, output, readsOutput, gathered ? &*gathered : nullptr));
}

static void insert(Writer &w) {
  Type type = w.looseType();
  w.add(w.insert(w.pick(type.count() ? type : w.anyType())));
}

static void observe(Writer &w) {
  Tensor t = w.pick(w.looseType(), /*mayRetire=*/w.oneIn(2));
  if (t.type.count() && w.oneIn(3))
    w.observe(w.value("tensor.extract {0}[{1}] : {0:t}", t, w.indices(t.type)),
              t.type.element);
  else
    w.observe(t);
  if (!w.scope.isPure)
    w.emit("vector.print {0} : i64", w.scope.number);
}

static void shift(Writer &w) {
  Type type = w.looseType();
  Tensor t = w.pick(type.rank() && type.count() ? type : w.anyType(1));
  w.add(w.tensor(t.type,
                 "braid.cshift {0} by {1} dim {2} : ({0:t}, index) -> {0:t}", t,
                 w.operand(w.roll(5)), w.roll(t.type.rank())));
}

static void arithmetic(Writer &w) {
  Type type = w.anyType();
  Tensors operands = w.pick(Types(2, type));
  if (w.oneIn(4)) {
    Type flags = type.withElement("i1");
    Tensor test =
        w.tensor(flags, "arith.{0}, {1} : {2}",
                 type.isFloat() ? "cmpf olt" : "cmpi ult", operands, type);
    return w.add(w.tensor(type, "arith.select {0}, {1} : {0:t}, {2}", test,
                          operands, type));
  }
  Strings ops = type.isFloat() ? Strings{"maximumf", "minimumf"}
                               : Strings{"addi", "addi", "subi", "xori"};
  w.add(w.tensor(type, "arith.{0} {1} : {2}", w.choose(ops), operands, type));
}

static const Family families[] = {
    {"compute", 100, compute, Stock},
    {"observe", 60, observe, Stock},
    {"insert", 60, insert, Stock},
    {"shift", 12, shift, Stock},
    {"gather", 12, [](Writer &w) { w.add(gather(w, w.pick(w.looseType()))); },
     Stock},
    {"arith", 15, arithmetic},
};
