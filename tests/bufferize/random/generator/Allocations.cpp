// Control flow and calls that pass on a `memref.alloc` which the program never
// frees.

#include "Buffers.h"
#include "Control.h"

using namespace mlir::braid::test::generator;

namespace {
/// Writes the ways in which a buffer of one type may reach a use.
struct Flow {
  Writer &w;
  Type type;

  Buffer named(const string &name) const {
    Buffer buffer{name, type};
    buffer.mayEscape = true;
    return buffer;
  }

  /// A buffer in scope, or a new one.
  Buffer pick() {
    for (const Buffer &buffer : llvm::reverse(w.scope.buffers))
      if (buffer.mayEscape && buffer.maySnapshot && buffer.type == type &&
          w.oneIn(2))
        return buffer;
    return w.scope.buffers.emplace_back(named(allocate(w, type).name));
  }

  /// Fills a nested block, and returns what it passes on.
  Strings block(const Strings &arguments, unsigned count) {
    Strings results;
    w.nested([&] {
      for (const string &argument : arguments) {
        w.scope.buffers.push_back(named(argument));
        useBuffer(w, named(argument));
      }
      w.statements(w.roll(2));
      for (; count; --count)
        results.push_back((w.oneIn(3) ? any() : pick()).name);
      w.finishBlock({});
    });
    return results;
  }

  Buffer branch() {
    Buffer result =
        named(w.value("scf.if {0} -> {1} {{", w.condition(), type.memref()));
    w.emit("scf.yield {0} : {1:t}\n} else {{", block({}, 1), result);
    w.emit("scf.yield {0} : {1:t}\n}", block({}, 1), result);
    return result;
  }

  Buffer loop() {
    Strings arguments, inits, results, types;
    for (unsigned count = w.between(1, 2); count; --count) {
      arguments.push_back(w.fresh());
      inits.push_back(arguments.back() + " = " + pick().name);
      results.push_back(w.fresh());
      types.push_back(type.memref());
    }
    string i = w.fresh(), number = w.scope.number;
    w.emit("{0} = scf.for {1} = {2} to {3} step {4} iter_args({5}) -> ({6}) {{",
           results, i, w.constant(0), tripCount(w), w.constant(1), inits,
           types);
    w.scope.number = w.mixIndices(number, {i});
    w.emit("scf.yield {0} : {1}\n}", block(arguments, types.size()), types);
    w.scope.number = number;
    return named(w.choose(results));
  }

  /// A loop of blocks.
  Buffer blocks() {
    Buffer init = pick(), carried = named(w.fresh());
    string i = w.fresh(), head = w.fresh("^head"), body = w.fresh("^body"),
           exit = w.fresh("^exit");
    Buffer result = named(w.value("scf.execute_region -> {0:t} {{", init));
    w.emit("cf.br {0}({1}, {2} : index, {2:t})\n{0}({3}: index, {4:d}):", head,
           w.constant(0), init, i, carried);
    w.emit("cf.cond_br {0}, {1}, {2}\n{1}:",
           w.value("arith.cmpi ult, {0}, {1} : index", i, w.operand(w.roll(4))),
           body, exit);
    Strings next = block({carried.name}, 1);
    w.emit("cf.br {0}({1}, {2} : index, {3:t})\n{4}:\nscf.yield {3} : {3:t}\n}",
           head, w.value("arith.addi {0}, {1} : index", i, w.constant(1)), next,
           carried, exit);
    return result;
  }

  /// A private function may return its argument, and a public one does not.
  Buffer call() {
    string name = w.fresh("@f");
    bool isPublic = w.oneIn(3), takesBuffer = w.oneIn(2);
    Buffer argument = named("%buffer");
    argument.mayEscape = !isPublic;
    string header =
        format("func.func {0}{1}(%number: i64{2}) -> {3:t}{4}",
               isPublic ? "" : "private ", name,
               takesBuffer ? format(", {0:d}", argument) : "", argument,
               w.oneIn(3) ? "" : " attributes {no_inline}");
    w.function(header, [&] {
      w.scope.number = "%number";
      if (takesBuffer) {
        w.scope.buffers = {argument};
        useBuffer(w, argument);
      }
      Buffer result = w.oneIn(2) ? any() : pick();
      functionStatements(w, w.roll(2));
      w.finishBlock({});
      w.emit("return {0} : {0:t}", result);
    });
    return named(w.value("func.call {0}({1}{2}) : (i64{3}) -> {4}", name,
                         w.scope.number, takesBuffer ? ", " + pick().name : "",
                         takesBuffer ? ", " + type.memref() : "",
                         type.memref()));
  }

  Buffer any() {
    switch (w.scope.depth < 3 && w.hasRoom() ? w.roll(8) : 0) {
    case 0:
      return named(w.value("arith.select {0}, {1}, {2} : {1:t}", w.condition(),
                           pick(), pick()));
    case 1:
    case 2:
      return branch();
    case 3:
    case 4:
      return loop();
    case 5:
      return blocks();
    default:
      return call();
    }
  }
};
} // namespace

static void flow(Writer &w) {
  Type type = w.anyType();
  for (const Buffer &buffer : w.scope.buffers)
    if (buffer.mayEscape && w.oneIn(2))
      type = buffer.type;
  // A check cannot leave a region of several blocks.
  Types guarded = std::exchange(w.scope.guarded, {});
  Buffer buffer = Flow{w, type}.any();
  w.scope.guarded = guarded;
  w.scope.buffers.push_back(buffer);
  workOn(w, {buffer});
}

static const Family family("alloc-flow", 10, flow, Nests);
