// Branches, loops, blocks and guards.

#include "Control.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mlir::braid::test::generator {

/// As `%a, %b = `, or nothing for an op without results.
static string assign(const Tensors &results) {
  return results.empty() ? "" : format("{0} = ", results);
}

Tensors writeIf(Writer &w, const string &condition, const Types &types,
                llvm::function_ref<Tensors(bool)> arm) {
  Tensors results = w.declare(types);
  w.emit("{0}scf.if {1} -> ({2}) {{", assign(results), condition, types);
  w.nested([&] { w.yield("scf.yield", arm(true)); });
  w.emit("else {{");
  w.nested([&] { w.yield("scf.yield", arm(false)); });
  return results;
}

Tensors
writeFor(Writer &w, const string &end, const Tensors &inits,
         llvm::function_ref<Tensors(const string &, const Tensors &)> body) {
  Tensors arguments = w.declare(typesOf(inits)),
          results = w.declare(typesOf(inits));
  string i = w.fresh();
  w.emit("{0}scf.for {1} = {2} to {3} step {4} {5}{{", assign(results), i,
         w.constant(0), end, w.constant(1),
         inits.empty() ? ""
                       : format("iter_args({0}) -> ({1:t}) ",
                                bindings(arguments, inits), inits));
  w.nested([&] { w.yield("scf.yield", body(i, arguments)); });
  return results;
}

string tripCount(Writer &w) {
  return w.oneIn(8) ? w.below(4)
                    : w.operand(w.choose<int64_t>({0, 1, 2, 2, 2, 3, 3, 4}));
}

static Tensor gatherFrom(Writer &w, const Tensor &from, const Tensor &into,
                         const Strings &written, const Strings &read) {
  const string &element = from.type.element;
  if (written.size() == from.type.rank()) {
    string item = w.value("tensor.extract {0}[{1}] : {0:t}", from, read);
    item = w.narrow(w.mix(w.widen(item, element), w.scope.number), element);
    return w.tensor(into.type, "tensor.insert {0} into {1}[{2}] : {1:t}", item,
                    into, written);
  }
  string end = w.sizeOf(from, written.size());
  return writeFor(w, end, {into}, [&](const string &i, const Tensors &carried) {
    Strings to = written, at = read;
    to.push_back(i);
    at.push_back(
        w.value("arith.remui {0}, {1} : index",
                w.value("arith.addi {0}, {1} : index", i, w.constant(1)), end));
    return Tensors{gatherFrom(w, from, carried[0], to, at)};
  })[0];
}

Tensor gather(Writer &w, const Tensor &from) {
  return gatherFrom(w, from, w.emptyLike(from), {}, {});
}

static void branch(Writer &w) {
  Types types = w.carriedTypes();
  string test = w.condition();
  if (w.oneIn(4))
    return w.add(w.tensor(types[0], "arith.select {0}, {1} : {2}", test,
                          w.pick(Types(2, types[0])), types[0]));
  w.add(writeIf(w, test, types, [&](bool) {
    w.statements(w.roll(4));
    return w.finishBlock(types);
  }));
}

static void indexSwitch(Writer &w) {
  Types types = w.carriedTypes();
  Tensors results = w.declare(types);
  w.emit("{0} = scf.index_switch {1} -> {0:t}", results,
         w.oneIn(3) ? w.operand(w.roll(3)) : w.below(3));
  Integers cases = w.permutation(3);
  for (int64_t label : llvm::drop_begin(cases, w.between(1, 2))) {
    w.emit("case {0} {{", label);
    w.yield("scf.yield", w.block({}, types));
  }
  w.emit("default {{");
  w.yield("scf.yield", w.block({}, types));
  w.add(results);
}

static void countedLoop(Writer &w, bool isAffine) {
  // Now and then, more slots start as one tensor than may share it.
  bool isWide = w.oneIn(16);
  Types types = isWide ? Types(10, w.carriedType()) : w.carriedTypes();
  Tensors inits = isWide ? Tensors(10, w.pick(types[0])) : w.pick(types);
  Tensors arguments = w.declare(types), results = w.declare(types);
  int64_t start = w.oneIn(4), step = w.oneIn(4) ? 2 : 1;
  string i = w.fresh();
  string range =
      isAffine ? format("affine.for {0} = {1} to {2} step {3}", i, start,
                        start + w.roll(4) * step, step)
               : format("scf.for {0} = {1} to {2} step {3}", i,
                        w.constant(start), tripCount(w), w.constant(step));
  w.emit("{0} = {1} iter_args({2}) -> ({0:t}) {{", results, range,
         bindings(arguments, inits));
  // A check cannot leave an `affine.for`.
  llvm::SaveAndRestore guarded(w.scope.guarded,
                               isAffine ? Types() : w.scope.guarded);
  w.yield(isAffine ? "affine.yield" : "scf.yield",
          w.block(arguments, types, i));
  if (isWide)
    results = {w.choose(results), w.choose(results)};
  w.add(results);
}

static void whileLoop(Writer &w) {
  Types carried = w.carriedTypes(),
        passed = w.oneIn(2) ? carried : w.carriedTypes();
  Tensors inits = w.pick(carried), before = w.declare(carried);
  Tensors after = w.declare(passed), results = w.declare(passed);
  string dialect = !w.isStock && w.oneIn(2) ? "scf" : "braid";
  string i = w.fresh(), j = w.fresh(), end = w.operand(w.roll(4));
  w.emit("{0}, {1} = {2}.while ({3} = {4}, {5}) : (index, {6}) -> "
         "(index, {7}) {{",
         w.fresh(), results, dialect, i, w.constant(0), bindings(before, inits),
         carried, passed);
  Tensors out =
      passed == carried && w.oneIn(2) ? before : w.block(before, passed, i);
  w.emit("{0}.condition({1}) {2}, {3} : index, {3:t}", dialect,
         w.value("arith.cmpi {0}, {1}, {2} : index", w.oneIn(2) ? "ult" : "slt",
                 i, end),
         i, out);
  w.emit("} do {{\n^bb0({0}: index, {1:d}):", j, after);
  out = w.block(after, carried, j);
  w.emit("{0}.yield {1}, {2} : index, {2:t}\n}", dialect,
         w.value("arith.addi {0}, {1} : index", j, w.constant(1)), out);
  w.add(results);
}

/// A loop of blocks, whose exit uses values from its head.
static void blockLoop(Writer &w) {
  Types types = w.carriedTypes();
  Tensors arguments = w.declare(types);
  string head = w.fresh("^head"), body = w.fresh("^body"),
         exit = w.fresh("^exit"), i = w.fresh();
  w.emit("cf.br {0}({1}, {2} : index, {2:t})", head, w.constant(0),
         w.pick(types));
  w.emit("{0}({1}: index, {2:d}):", head, i, arguments);
  w.add(arguments);
  w.emit("cf.cond_br {0}, {1}, {2}\n{1}:",
         w.value("arith.cmpi ult, {0}, {1} : index", i, w.operand(w.roll(4))),
         body, exit);
  Tensors next = w.block({}, types, i);
  w.emit("cf.br {0}({1}, {2} : index, {2:t})\n{3}:", head,
         w.value("arith.addi {0}, {1} : index", i, w.constant(1)), next, exit);
}

/// Two paths that join. One may be an edge with no block of its own.
static void blockBranch(Writer &w) {
  Types types = w.carriedTypes();
  Tensors results = w.declare(types);
  string join = w.fresh("^join");
  Strings arms{w.fresh("^then")};
  if (w.oneIn(2))
    arms.push_back(w.fresh("^else"));
  w.emit("cf.cond_br {0}, {1}, {2}", w.condition(), arms[0],
         arms.size() > 1 ? arms[1]
                         : format("{0}({1} : {1:t})", join, w.pick(types)));
  for (const string &arm : arms) {
    w.emit("{0}:", arm);
    w.emit("cf.br {0}({1} : {1:t})", join, w.block({}, types));
  }
  w.emit("{0}({1:d}):", join, results);
  w.add(results);
}

static void blocks(Writer &w) { w.oneIn(3) ? blockBranch(w) : blockLoop(w); }

void functionStatements(Writer &w, unsigned count) {
  w.statements(count);
  if (w.isEnabled("blocks") && w.hasRoom() && w.oneIn(3)) {
    blocks(w);
    w.statements(w.roll(2));
  }
}

static void region(Writer &w) {
  Types types = w.carriedTypes();
  Tensors results = w.declare(types);
  w.emit("{0} = scf.execute_region -> ({0:t}) {{", results);
  w.nested([&] {
    w.scope.guarded.clear();
    if (!w.oneIn(6))
      blocks(w);
    w.statements(w.roll(3));
    w.yield("scf.yield", w.finishBlock(types));
  });
  w.add(results);
}

static void guard(Writer &w) {
  Types types = w.carriedTypes();
  Tensors results = w.declare(types);
  w.emit("{0}, {1} = braid.guard -> {1:t} {{", w.fresh(), results);
  llvm::SaveAndRestore inside(w.scope.guarded, types);
  w.yield("braid.yield", w.block({}, types));
  w.add(results);
}

static const Family families[] = {
    {"if", 50, branch, Nests | Stock},
    {"switch", 10, indexSwitch, Nests},
    {"for", 60, [](Writer &w) { countedLoop(w, /*isAffine=*/false); }, Nests},
    {"affine-for", 10, [](Writer &w) { countedLoop(w, /*isAffine=*/true); },
     Nests},
    {"while", 40, whileLoop, Nests | Stock},
    {"blocks", 15, region, Nests},
    {"guard", 20, guard, Nests},
};

} // namespace mlir::braid::test::generator
