// Functions on tensors, and calls of them.

#include "Control.h"

using namespace mlir::braid::test::generator;

static Tensors call(Writer &w, const Callee &callee, const string &fuel) {
  Tensors operands = w.pick(callee.arguments),
          results = w.declare(callee.results);
  w.emit("{0} = func.call {1}({2}, {3}, {4}) : (index, i64, {4:t}) -> ({0:t})",
         results, callee.name, fuel, w.scope.number, operands);
  return results;
}

static Callee define(Writer &w) {
  Callee callee{w.fresh("@f"), w.carriedTypes(), {}, w.scope.isPure};
  callee.results = w.oneIn(2) ? callee.arguments : w.carriedTypes();
  callee.isPure |= w.oneIn(2);
  Tensors arguments = w.declare(callee.arguments);
  Strings declared;
  for (const Tensor &argument : arguments)
    declared.push_back(
        format("{0:d}{1}", argument,
               w.oneIn(6) ? " {bufferization.writable = true}" : ""));
  string header =
      format("func.func {0}{1}(%fuel: index, %number: i64, {2}) -> ({3}){4}",
             w.oneIn(3) ? "" : "private ", callee.name, declared,
             callee.results, w.oneIn(2) ? " attributes {no_inline}" : "");
  w.function(header, [&] {
    w.scope.number = "%number";
    w.scope.isPure = callee.isPure;
    w.scope.live = arguments;
    functionStatements(w, w.roll(4));
    if (w.oneIn(5)) {
      string more =
          w.value("arith.cmpi ult, {0}, %fuel : index", w.constant(0));
      w.add(writeIf(w, more, callee.results, [&](bool isThen) {
        if (isThen)
          w.add(call(w, callee,
                     w.value("arith.subi %fuel, {0} : index", w.constant(1))));
        w.statements(w.roll(2));
        return w.finishBlock(callee.results);
      }));
    }
    w.emit("return {0} : {0:t}", w.finishBlock(callee.results));
  });
  w.callees.push_back(callee);
  return callee;
}

static void callAny(Writer &w) {
  std::vector<Callee> known = w.callees;
  llvm::erase_if(known, [&](const Callee &callee) {
    return w.scope.isPure && !callee.isPure;
  });
  Callee callee = known.empty() || w.oneIn(2) ? define(w) : w.choose(known);
  w.add(call(w, callee, w.operand(w.between(1, 2))));
}

static const Family family("call", 45, callAny, Nests);
