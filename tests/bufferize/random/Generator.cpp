#include "Generator.h"

#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir::braid::test;

namespace {
struct Callee {
  string name;
  Types arguments, results;
};

/// Writes the functions, and the statements that hold other statements.
class Generator : Writer {
public:
  Generator(unsigned seed, Features features)
      : Writer(seed), hasAll(features == Features::All),
        task(seed % 2 ? "braid" : "async") {}

  string run() {
    for (unsigned count = hasAll ? roll(4) : 0; count; --count)
      function();
    emit("func.func @main() {{");
    prologue();
    number = value("arith.constant 7 : i64");
    budget = 60;
    statements(4 + roll(8));
    for (const Tensor &tensor : Tensors(live))
      if (roll(3))
        emit("vector.print {0} : i64", hash(tensor));
    emit("return\n}");
    return text;
  }

private:
  /// Takes a slice, works on it or not, and puts a slice back or not.
  void slice() {
    Tensor whole = pick(roll(3) ? quad : sized);
    string zero = below("%c1"), place = pairPlace(whole, zero);
    auto extract = [&](const string &from) {
      return Tensor{value("tensor.extract_slice {0}{1} : {2} to {3}",
                          whole.name, from, whole.type, pair),
                    pair};
    };
    Tensor part = extract(place);
    bool branches = !roll(4);
    string result = fresh();
    if (branches)
      emit("{0} = scf.if {1} -> ({2}) {{", result, condition(), whole.type);
    Tensors outer = live;
    string outerNumber = number;
    if (unsigned kind = roll(6); kind == 0)
      part = map({extract(pairPlace(whole, zero))}, part, roll(2));
    else if (kind == 1)
      part = cast(map({}, cast(part, sized), /*readsOutput=*/true), pair);
    else if (kind == 2)
      part = map({part}, empty(pair, ""), /*readsOutput=*/false);
    else if (kind == 3)
      part = gather(pick(pair));
    add({part});
    string usual = std::exchange(favorite, pair);
    statements(roll(3));
    favorite = usual;
    if (!branches && !roll(4))
      return;
    part = pick(pair);
    Tensor inserted{value("tensor.insert_slice {0} into {1}{2} : {3} into {4}",
                          part.name, whole.name,
                          roll(4) ? place : pairPlace(whole, zero), pair,
                          whole.type),
                    whole.type};
    if (!branches)
      return add({inserted});
    yield("scf.yield", {inserted});
    emit("} else {{");
    yield("scf.yield", {whole});
    emit("}");
    live = outer;
    number = outerNumber;
    add({{result, whole.type}});
  }

  /// Takes a tensor apart, works on the halves, and puts some of them back.
  void halves(const Tensor &whole) {
    string type = whole.type == quad ? pair : quad;
    unsigned size = type == pair ? 2 : 4, stride = 1 + roll(2);
    auto place = [&](unsigned half) -> string {
      if (!roll(16))
        return llvm::formatv("[1] [{0}] [1]", size);
      return llvm::formatv("[{0}] [{1}] [{2}]",
                           stride == 1 ? half * size : half, size, stride);
    };
    auto extract = [&](unsigned half) {
      return Tensor{value("tensor.extract_slice {0}{1} : {2} to {3}",
                          whole.name, place(half), whole.type, type),
                    type};
    };
    llvm::SaveAndRestore usual(favorite, type);
    Tensors parts{extract(0), extract(1)};
    auto work = [&](unsigned count) {
      for (; count; --count) {
        unsigned half = roll(2), kind = roll(9);
        Tensor &part = parts[half];
        if (!roll(6))
          add({part});
        if (kind < 3) {
          part = map({parts[1 - half]}, part, roll(2));
        } else if (kind < 5) {
          part = map(parts, empty(type, ""), /*readsOutput=*/false);
        } else if (kind < 6) {
          part = map({extract(roll(2))}, part, roll(2));
        } else if (kind < 7) {
          part = gather(parts[roll(2)]);
        } else {
          add({part});
          if (type == quad && roll(2))
            halves(pick(type));
          else
            statements(1);
          part = pick(type);
        }
      }
    };
    work(roll(5));
    Tensor result = whole;
    for (unsigned count = 1 + roll(3), half = roll(2); count; --count) {
      result.name = value("tensor.insert_slice {0} into {1}{2} : {3} into {4}",
                          parts[roll(8) ? half : 1 - half].name, result.name,
                          place(half), type, whole.type);
      half = 1 - half;
      work(!roll(4));
    }
    add({result});
  }

  /// Reads a tensor through a memref, some statements after it was made.
  void peek() {
    Tensor t = pick(quad, /*mayRetire=*/false);
    string buffer =
        value("bufferization.to_buffer {0} read_only : {1} to memref<4xi64>",
              t.name, quad);
    statements(roll(3));
    number = mix(number, value("memref.load {0}[{1}] : memref<4xi64>", buffer,
                               below("%c4")));
  }

  void guard() {
    Tensors results = declare(anyTypes());
    string status = fresh();
    emit("{0}, {1} = braid.guard -> {2} {{", status, names(results),
         types(results));
    llvm::SaveAndRestore inside(guarded, typesOf(results));
    yield("braid.yield", block({}, typesOf(results)));
    emit("}");
    add(results);
  }

  void check() {
    string status = value("arith.extui {0} : i1 to i32", condition());
    Tensors values;
    for (const string &type : guarded)
      values.push_back(pick(type, /*mayRetire=*/false));
    emit("braid.check {0} else {1} : {2}", status, names(values),
         types(values));
  }

  void observe() {
    number = mix(number, hash(pick(anyType(), /*mayRetire=*/roll(2))));
    if (!inTask)
      emit("vector.print {0} : i64", number);
  }

  /// Fills a block and returns the tensors to yield. What it retires of the
  /// outer values stays retired.
  Tensors block(const Tensors &arguments, const Types &yielded,
                const string &index = "") {
    Tensors outer = live;
    string outerNumber = number;
    if (!index.empty())
      number = mix(number, value("arith.index_cast {0} : index to i64", index));
    add(arguments);
    ++depth;
    statements(roll(4));
    --depth;
    Tensors results = pick(yielded);
    llvm::erase_if(outer, [&](const Tensor &t) {
      return roll(2) && llvm::none_of(live, [&](const Tensor &l) {
               return l.name == t.name;
             });
    });
    live = outer;
    number = outerNumber;
    return results;
  }

  void yield(const string &op, const Tensors &values) {
    emit("{0} {1} : {2}", op, names(values), types(values));
  }

  void branch() {
    Tensors results = declare(anyTypes());
    Types yielded = typesOf(results);
    string test = condition();
    if (!roll(4)) {
      Tensors options = pick(Types(2, yielded[0]));
      return add({{value("arith.select {0}, {1} : {2}", test, names(options),
                         yielded[0]),
                   yielded[0]}});
    }
    emit("{0} = scf.if {1} -> ({2}) {{", names(results), test, types(results));
    yield("scf.yield", block({}, yielded));
    emit("} else {{");
    yield("scf.yield", block({}, yielded));
    emit("}");
    add(results);
  }

  static Types typesOf(const Tensors &tensors) {
    Types types;
    for (const Tensor &tensor : tensors)
      types.push_back(tensor.type);
    return types;
  }
  static string bindings(const Tensors &arguments, const Tensors &inits) {
    return list(llvm::zip(arguments, inits), [](auto pair) {
      return std::get<0>(pair).name + " = " + std::get<1>(pair).name;
    });
  }

  void forLoop() {
    // Now and then, more slots start as one tensor than may share it.
    bool isWide = !roll(12);
    Types carried = isWide ? Types(10, anyType()) : anyTypes();
    Tensors inits =
        isWide ? Tensors(carried.size(), pick(carried[0])) : pick(carried);
    Tensors arguments = declare(carried), results = declare(carried);
    string i = fresh();
    emit("{0} = scf.for {1} = %c0 to %c{2} step %c1 iter_args({3}) -> ({4}) {{",
         names(results), i, roll(5), bindings(arguments, inits),
         types(results));
    yield("scf.yield", block(arguments, carried, i));
    emit("}");
    add(results);
  }

  void whileLoop() {
    Types carried = anyTypes(), passed = roll(2) ? carried : anyTypes();
    Tensors inits = pick(carried), before = declare(carried);
    Tensors after = declare(passed), results = declare(passed);
    string dialect = hasAll && roll(2) ? "scf" : "braid", i = fresh(),
           j = fresh();
    emit("{0}, {1} = {2}.while ({3} = %c0, {4}) : (index, {5}) -> (index, {6}) "
         "{{",
         fresh(), names(results), dialect, i, bindings(before, inits),
         types(before), types(after));
    Tensors out =
        passed == carried && roll(2) ? before : block(before, passed, i);
    string more = value("arith.cmpi ult, {0}, %c{1} : index", i, roll(4));
    emit("{0}.condition({1}) {2}, {3} : index, {4}", dialect, more, i,
         names(out), types(out));
    emit("} do {{\n^bb0({0}: index, {1}):", j, declared(after));
    out = block(after, carried, j);
    out.insert(out.begin(), {value("arith.addi {0}, %c1 : index", j), "index"});
    yield(dialect + ".yield", out);
    emit("}");
    add(results);
  }

  /// A loop of blocks, whose exit uses values from its head.
  void blocks() {
    llvm::SaveAndRestore unguarded(guarded, Types());
    Types carried = anyTypes();
    Tensors results = declare(carried), arguments = declare(carried),
            outer = live;
    string outerNumber = number, i = fresh(), label = i.substr(1);
    emit("{0} = scf.execute_region -> ({1}) {{", names(results),
         types(results));
    Tensors inits = pick(carried);
    emit("cf.br ^head{0}(%c0, {1} : index, {2})", label, names(inits),
         types(inits));
    emit("^head{0}({1}: index, {2}):", label, i, declared(arguments));
    add(arguments);
    emit("cf.cond_br {0}, ^body{1}, ^exit{1}\n^exit{1}:",
         value("arith.cmpi ult, {0}, %c{1} : index", i, roll(4)), label);
    yield("scf.yield", block({}, carried));
    emit("^body{0}:", label);
    Tensors next = block({}, carried, i);
    emit("cf.br ^head{0}({1}, {2} : index, {3})\n}", label,
         value("arith.addi {0}, %c1 : index", i), names(next), types(next));
    live = outer;
    number = outerNumber;
    add(results);
  }

  string futureOf(const string &type) {
    return "!" + task + ".value<" + type + ">";
  }

  /// Returns the task value of a task that may take that of another.
  Tensor startTask(const string &type, const Tensor *operand) {
    string result = fresh(), argument = fresh();
    emit("{0}, {1} = {2}.execute", fresh(), result, task);
    if (operand)
      emit("({0} as {1}: {2})", operand->name, argument, futureOf(type));
    emit("-> {0} {{", futureOf(type));
    bool wasInTask = std::exchange(inTask, true);
    llvm::SaveAndRestore unguarded(guarded, Types());
    yield(task + ".yield",
          block(operand ? Tensors{{argument, type}} : Tensors(), {type}));
    inTask = wasInTask;
    emit("}");
    return {result, futureOf(type)};
  }

  /// Tasks run beside other work, and in a loop may outlive their block.
  void tasks() {
    string type = anyType();
    Tensors futures{startTask(type, nullptr)};
    for (unsigned count = roll(3); count; --count) {
      statements(roll(2));
      Tensor previous = futures[roll(futures.size())];
      if (roll(2)) {
        futures.push_back(startTask(type, &previous));
        continue;
      }
      Tensor carried{fresh(), previous.type}, result{fresh(), previous.type};
      emit("{0} = scf.for {1} = %c0 to %c{2} step %c1 iter_args({3} = {4}) -> "
           "{5} {{",
           result.name, fresh(), roll(4), carried.name, previous.name,
           previous.type);
      yield("scf.yield", {startTask(type, &carried)});
      emit("}");
      futures.push_back(result);
    }
    statements(roll(3));
    for (const Tensor &future : futures)
      if (&future == &futures.back() || roll(2))
        await(future, type);
  }

  /// Sometimes on one path only, as after a check.
  void await(const Tensor &future, const string &type) {
    auto emitAwait = [&] {
      return Tensor{
          value("{0}.await {1} : {2}", task, future.name, future.type), type};
    };
    if (roll(3))
      return add({emitAwait()});
    Tensor result{fresh(), type};
    emit("{0} = scf.if {1} -> ({2}) {{", result.name, condition(), type);
    yield("scf.yield", block({emitAwait()}, {type}));
    emit("} else {{");
    yield("scf.yield", block({}, {type}));
    emit("}");
    add({result});
  }

  void call(const Callee &callee, const string &fuel) {
    Tensors operands = pick(callee.arguments),
            results = declare(callee.results);
    emit("{0} = func.call {1}({2}, {3}, {4}) : (index, i64, {5}) -> ({6})",
         names(results), callee.name, fuel, number, names(operands),
         types(operands), types(results));
    add(results);
  }

  void prologue() {
    live.clear();
    for (unsigned i = 0; i < 5; ++i)
      emit("%c{0} = arith.constant {0} : index", i);
    emit("%k = arith.constant 31 : i64\n%prime = arith.constant 1000003 : i64");
  }

  void function() {
    Callee callee{"@f" + fresh().substr(1), anyTypes(), anyTypes()};
    Tensors arguments = declare(callee.arguments);
    number = fresh();
    emit("func.func {0} {1}(%fuel: index, {2}: i64, {3}) -> ({4}) {{",
         roll(3) ? "private" : "", callee.name, number, declared(arguments),
         llvm::join(callee.results, ", "));
    prologue();
    add(arguments);
    // A task may call it, and the order of tasks must not show.
    inTask = true;
    depth = 1;
    statements(roll(4));
    if (!roll(5)) {
      Tensors results = declare(callee.results), outer = live;
      emit("{0} = scf.if {1} -> ({2}) {{", names(results),
           value("arith.cmpi ult, %c0, %fuel : index"), types(results));
      call(callee, value("arith.subi %fuel, %c1 : index"));
      yield("scf.yield", block({}, callee.results));
      emit("} else {{");
      live = outer;
      yield("scf.yield", block({}, callee.results));
      emit("}");
      add(results);
    }
    yield("return", pick(callee.results));
    emit("}");
    inTask = false;
    depth = 0;
    callees.push_back(callee);
  }

  void statements(unsigned count) {
    for (; count && budget; --count) {
      --budget;
      unsigned kind = roll(depth >= 3 ? 9 : hasAll ? 21 : 13);
      if (!guarded.empty() && !roll(3))
        check();
      if (kind < 3)
        roll(5) ? compute() : shift();
      else if (kind < 5 && roll(4))
        insert();
      else if (kind < 6 && !roll(8))
        sides();
      else if (kind < 6)
        roll(2) ? slice() : halves(pick(roll(3) ? quad : octet));
      else if (kind < 7)
        resize();
      else if (kind < 9)
        hasAll && !roll(4) ? peek() : observe();
      else if (kind < 11)
        branch();
      else if (kind < 13)
        whileLoop();
      else if (kind < 15)
        forLoop();
      else if (kind < 16)
        tasks();
      else if (kind < 17 && roll(2))
        blocks();
      else if (kind > 18)
        guard();
      else if (!callees.empty())
        call(callees[roll(callees.size())], "%c1");
    }
  }

  bool hasAll;
  string task;
  unsigned depth = 0, budget = 80;
  bool inTask = false;
  /// The result types of the guard that a check here would leave, if any.
  Types guarded;
  std::vector<Callee> callees;
};
} // namespace

string mlir::braid::test::generateProgram(unsigned seed, Features features) {
  return Generator(seed, features).run();
}
