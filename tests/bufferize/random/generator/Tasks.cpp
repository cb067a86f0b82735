// Tasks of `braid` and `async` that take and give tensors.

#include "Control.h"

using namespace mlir::braid::test::generator;

namespace {
/// Writes tasks that give one type, and awaits them.
struct Tasks {
  Writer &w;
  string dialect;
  Type type;
  string future = format("!{0}.value<{1}>", dialect, type);

  /// Returns the value of a task that takes that of another, if given.
  string start(const string &operand = "") {
    string result = w.fresh();
    Tensors arguments = w.declare(Types(!operand.empty(), type));
    w.emit("{0}, {1} = {2}.execute {3}-> {4} {{", w.fresh(), result, dialect,
           operand.empty()
               ? ""
               : format("({0} as {1}: {2}) ", operand, arguments, future),
           future);
    w.nested([&] {
      w.isolate();
      w.add(arguments);
      w.statements(w.roll(3));
      w.yield(dialect + ".yield", w.finishBlock({type}));
    });
    return result;
  }

  /// Each task of the chain outlives its block.
  string startChain(const string &first) {
    string carried = w.fresh();
    string result = w.value(
        "scf.for {0} = {1} to {2} step {3} iter_args({4} = {5}) -> {6} {{",
        w.fresh(), w.constant(0), tripCount(w), w.constant(1), carried, first,
        future);
    w.emit("scf.yield {0} : {1}\n}", start(carried), future);
    return result;
  }

  /// Sometimes on one path only, as after a check.
  void await(const string &value) {
    auto add = [&] {
      w.add(w.tensor(type, "{0}.await {1} : {2}", dialect, value, future));
    };
    if (!w.oneIn(3))
      return add();
    w.add(writeIf(w, w.condition(), {type}, [&](bool isThen) {
      if (isThen)
        add();
      w.statements(w.roll(2));
      return w.finishBlock({type});
    }));
  }
};
} // namespace

static void tasks(Writer &w, const string &dialect) {
  Tasks tasks{w, dialect, w.carriedType()};
  Strings values{tasks.start()};
  for (unsigned count = w.roll(3); count; --count) {
    w.statements(w.roll(2));
    string previous = w.choose(values);
    values.push_back(w.oneIn(2) ? tasks.start(previous)
                                : tasks.startChain(previous));
  }
  w.statements(w.roll(3));
  for (const string &value : values)
    if (value == values.back() || w.oneIn(2))
      tasks.await(value);
}

static const Family families[] = {
    {"task-braid", 12, [](Writer &w) { tasks(w, "braid"); }, Nests},
    {"task-async", 12, [](Writer &w) { tasks(w, "async"); }, Nests},
};
