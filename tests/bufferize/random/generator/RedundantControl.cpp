// Branches and loops with something to simplify: repeated conditions, values
// that are passed on unchanged, twice or in vain, and few iterations.

#include "Writer.h"

using namespace mlir::braid::test::generator;

static Strings freshNames(Writer &w, size_t count) {
  Strings names(count);
  for (string &name : names)
    name = w.fresh();
  return names;
}

static string bindAll(const Strings &names, const Strings &values) {
  Strings pairs;
  for (auto [name, value] : llvm::zip_equal(names, values))
    pairs.push_back(name + " = " + value);
  return llvm::join(pairs, ", ");
}

/// One of `values`, or a hash of two.
static string combine(Writer &w, const Strings &values) {
  string first = w.choose(values);
  return w.oneIn(2) ? first : w.mix(first, w.choose(values));
}

static void observeMost(Writer &w, const Strings &values) {
  for (const string &value : values)
    if (!w.oneIn(4))
      w.observe(value, "i64");
}

/// Returns the results. The last is an `i1`, and the others are `i64`.
static Strings branch(Writer &w, const Strings &conditions,
                      const Strings &values, unsigned depth) {
  Strings results = freshNames(w, w.choose<size_t>({0, 0, 1, 2, 3}));
  Strings types(results.size(), "i64");
  if (!results.empty())
    types.back() = "i1";
  w.emit("{0}{1}scf.if {2} -> ({3}) {{", results, results.empty() ? "" : " = ",
         w.choose(conditions), types);
  bool isSetByThen = w.oneIn(2);
  for (bool isThen : {true, false}) {
    Strings visible = values, yielded;
    bool isEmpty = !isThen && w.oneIn(2);
    if (!isEmpty && depth && w.oneIn(3)) {
      Strings inner = branch(w, conditions, values, depth - 1);
      if (inner.size() > 1)
        visible.push_back(inner.front());
    }
    if (!isEmpty && w.oneIn(2))
      visible.push_back(w.widen(w.choose(conditions), "i1"));
    if (!isEmpty && !w.scope.isPure && (results.empty() || w.oneIn(2)))
      w.emit("vector.print {0} : i64", combine(w, visible));
    for (const string &type : types)
      yielded.push_back(
          type == "i64" ? combine(w, visible)
          : w.oneIn(4)  ? w.choose(conditions)
                        : w.value("arith.constant {0}", isThen == isSetByThen));
    w.emit(results.empty() ? "scf.yield" : "scf.yield {0} : {1}", yielded,
           types);
    w.emit(isThen ? "} else {{" : "}");
  }
  return results;
}

static void branches(Writer &w) {
  // The negation of a comparison would become another comparison.
  string test = w.narrow(w.scope.number, "i1");
  Strings conditions{
      test, test,
      w.value("arith.xori {0}, {1} : i1", test, w.value("arith.constant true")),
      w.condition()};
  Strings values{w.scope.number, w.scalar("i64")}, flags;
  for (unsigned count = w.between(1, 3); count; --count) {
    Strings results = branch(w, conditions, values, /*depth=*/1);
    if (results.empty())
      continue;
    flags.push_back(results.back());
    values.insert(values.end(), results.begin(), results.end() - 1);
  }
  observeMost(w, Strings(values.begin() + 2, values.end()));
  for (const string &flag : flags)
    w.observe(flag, "i1");
}

static Strings initialValues(Writer &w) {
  Strings inits(w.between(1, 3));
  for (string &init : inits)
    init = w.scalar("i64");
  return inits;
}

/// What a loop body yields for the slots that start as `inits`.
static Strings nextValues(Writer &w, const Strings &inits,
                          const Strings &visible) {
  Strings next;
  for (const string &init : inits)
    next.push_back(w.oneIn(5) ? init : combine(w, visible));
  return next;
}

static void whileLoop(Writer &w) {
  Strings inits = initialValues(w), before = freshNames(w, inits.size() + 1);
  string one = w.value("arith.constant 1 : i64");
  string end = w.widen(w.operand(w.roll(4)), "index");
  Strings starts = inits, passed = before;
  starts.insert(starts.begin(), w.value("arith.constant 0 : i64"));
  if (!w.oneIn(3))
    for (unsigned count = w.between(1, 2); count; --count)
      passed.push_back(w.oneIn(3) ? w.scope.number : w.choose(before));
  Strings shuffled;
  for (int64_t position : w.permutation(passed.size()))
    shuffled.push_back(passed[position]);
  Strings after = freshNames(w, passed.size()),
          results = freshNames(w, passed.size()), types(passed.size(), "i64");
  string counter = after[llvm::find(shuffled, before[0]) - shuffled.begin()];
  string flag = w.fresh(), flagType = w.oneIn(3) ? ", i1" : "";
  bool passesTest = !flagType.empty();

  w.emit("{0}{1} = scf.while ({2}) : ({3}) -> ({4}{5}) {{", results,
         passesTest ? ", " + w.fresh() : "", bindAll(before, starts),
         Strings(before.size(), "i64"), types, flagType);
  string test = w.value("arith.cmpi slt, {0}, {1} : i64", before[0], end);
  w.emit("scf.condition({0}) {1}{2} : {3}{4}\n} do {{\n^bb0({5}: i64{6}):",
         test, shuffled, passesTest ? ", " + test : "", types, flagType,
         llvm::join(after, ": i64, "), passesTest ? ", " + flag + ": i1" : "");
  if (!passesTest) {
    Strings compared{counter, end};
    if (w.oneIn(4))
      std::swap(compared[0], compared[1]);
    flag = w.value("arith.cmpi {0}, {1} : i64",
                   w.choose<string>({"slt", "sge", "sgt"}), compared);
  }
  Strings next = nextValues(w, inits, after);
  next[0] = w.mix(next[0], w.widen(flag, "i1"));
  w.emit("scf.yield {0}, {1} : {2}\n}",
         w.value("arith.addi {0}, {1} : i64", counter, one), next,
         Strings(before.size(), "i64"));
  observeMost(w, results);
}

/// The bounds of an `i8` loop may differ by more than 127, or wrap around.
static void countedLoop(Writer &w) {
  auto byte = [&](int64_t n, bool isOpaque = false) {
    return isOpaque ? w.value("arith.index_cast {0} : index to i8", w.opaque(n))
                    : w.value("arith.constant {0} : i8", n);
  };
  Integers bounds{-100, -100, 0, 20, 100, 100};
  string step = byte(25), lower, upper;
  if (w.oneIn(3)) {
    lower = byte(w.oneIn(2) ? 120 : -20, /*isOpaque=*/true);
    upper = w.value("arith.addi {0}, {1} : i8", lower,
                    w.oneIn(4) ? byte(50) : step);
  } else {
    lower = byte(w.choose(bounds), w.oneIn(4));
    upper = byte(w.choose(bounds));
  }
  Strings inits = initialValues(w), types(inits.size(), "i64");
  Strings carried = freshNames(w, inits.size()),
          results = freshNames(w, inits.size());
  string i = w.fresh();
  w.emit(
      "{0} = scf.for {1} = {2} to {3} step {4} iter_args({5}) -> ({6}) : i8 {{",
      results, i, lower, upper, step, bindAll(carried, inits), types);
  carried.push_back(w.widen(i, "i8"));
  w.emit("scf.yield {0} : {1}\n}", nextValues(w, inits, carried), types);
  observeMost(w, results);
}

namespace {
/// The dimensions of a parallel loop, each with at most two iterations.
struct Ranges {
  Ranges(Writer &w, unsigned rank);

  /// A different number below 4 for each iteration.
  string linearize(Writer &w) const;
  string str() const {
    return format("({0}) = ({1}) to ({2}) step ({3})", indices, lower, upper,
                  steps);
  }

  Strings indices, lower, upper, steps;
};
} // namespace

Ranges::Ranges(Writer &w, unsigned rank) : indices(freshNames(w, rank)) {
  for (unsigned dim = 0; dim < rank; ++dim) {
    int64_t start = w.roll(2),
            end = start + w.choose<int64_t>({0, 1, 2, 2, 3, 4, 4});
    // The difference of these wraps around to one step.
    if (w.oneIn(8))
      end = -(start = INT64_MAX);
    lower.push_back(w.constant(start));
    upper.push_back(w.oneIn(6) ? w.opaque(end) : w.constant(end));
    steps.push_back(w.constant(2));
  }
}

string Ranges::linearize(Writer &w) const {
  const char *sum = indices.size() == 1
                        ? "d0 floordiv 2 mod 2"
                        : "d0 floordiv 2 mod 2 * 2 + d1 floordiv 2 mod 2";
  return w.value("affine.apply {0}({1})",
                 affineMap(indices.size(), Strings{sum}), indices);
}

static void forall(Writer &w) {
  Ranges ranges(w, w.oneIn(3) ? 2 : 1);
  Type known = Type::get({8}), one = Type::get({1});
  Type type = w.oneIn(2) ? known : known.withDims({{8, Dim::Dynamic}});
  Tensors inits;
  for (unsigned count = w.between(1, 2); count; --count)
    inits.push_back(w.cast(w.pick(w.oneIn(3) ? type : known), type));
  // Each insertion has an output and a half of it.
  Integers targets = iota(inits.size());
  if (w.oneIn(2)) {
    targets = w.permutation(2 * inits.size());
    targets.resize(w.between(1, targets.size()));
  }
  size_t written = inits.size();
  bool sharesSource = w.oneIn(4);
  if (sharesSource)
    inits.push_back(w.pick(one));
  Tensors shared = w.declare(typesOf(inits)),
          results = w.declare(typesOf(inits));
  w.emit("{0} = scf.forall {1} shared_outs({2}) -> ({0:t}) {{", results,
         ranges.str(), bindings(shared, inits));
  string place = ranges.linearize(w), insertions;
  for (int64_t target : targets) {
    string offset = w.value("arith.addi {0}, {1} : index", place,
                            w.constant(target / written * 4));
    string item =
        w.value("arith.addi {0}, {1} : index", offset, w.constant(target));
    Tensor part = sharesSource ? shared.back()
                               : w.tensor(one, "tensor.from_elements {0} : {1}",
                                          w.widen(item, "index"), one);
    insertions +=
        format("tensor.parallel_insert_slice {0} into {1}[{2}] [1] [1] "
               ": {0:t} into {1:t}\n",
               part, shared[target % written], offset);
  }
  w.emit("scf.forall.in_parallel {{\n{0}}\n}", insertions);

  results.resize(w.oneIn(4) ? 1 : written);
  w.add(results);
}

static void parallelSum(Writer &w) {
  Ranges ranges(w, w.between(1, 2));
  string sum = w.value("scf.parallel {0} init ({1}) -> i64 {{", ranges.str(),
                       w.scope.number);
  string item = w.mix(w.widen(ranges.linearize(w), "index"), w.scope.number);
  Strings operands = freshNames(w, 2);
  w.emit("scf.reduce({0} : i64) {{\n^bb0({1}: i64, {2}: i64):", item,
         operands[0], operands[1]);
  w.emit("scf.reduce.return {0} : i64\n}\n}",
         w.value("arith.addi {0} : i64", operands));
  w.observe(sum, "i64");
}

static void parallelNest(Writer &w) {
  Buffer cells{w.value("memref.alloc() : memref<4xi64>"), Type::get({4})};
  w.emit("linalg.fill ins({0} : i64) outs({1} : {1:t})", w.scope.number, cells);
  Ranges both(w, 2);
  for (unsigned dim : {0, 1})
    w.emit("scf.parallel ({0}) = ({1}) to ({2}) step ({3}) {{",
           both.indices[dim], both.lower[dim], both.upper[dim],
           both.steps[dim]);
  string place = both.linearize(w);
  w.emit("memref.store {0}, {1}[{2}] : {1:t}\n}\n}", w.widen(place, "index"),
         cells, place);
  w.observe(cells);
  w.emit("memref.dealloc {0} : {0:t}", cells);
}

static const Family families[] = {
    {"fold-scf-if", 12, branches},
    {"fold-scf-while", 12, whileLoop},
    {"fold-scf-for", 10, countedLoop},
    {"fold-scf-forall", 15, forall},
    {"fold-scf-parallel", 10,
     [](Writer &w) { w.oneIn(2) ? parallelSum(w) : parallelNest(w); }},
};
