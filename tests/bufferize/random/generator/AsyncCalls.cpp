// Work that reads its operands after the op that starts it: calls of an
// `async.func`, and tasks that read memrefs.

#include "Buffers.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir::braid::test::generator;

/// A buffer that no other statement sees, and so none writes.
static Buffer makeReadOnly(Writer &w) {
  Type type = w.anyType();
  Buffer buffer = w.isEnabled("alloc-kept") && w.oneIn(2)
                      ? allocate(w, type)
                      : toBuffer(w, w.pick(type), w.oneIn(3));
  buffer.isWritable = false;
  return buffer;
}

static void asyncCall(Writer &w) {
  // A check would skip the await.
  llvm::SaveAndRestore unguarded(w.scope.guarded, Types());
  string name = w.fresh("@f");
  bool takesBuffer = w.oneIn(2), givesBuffer = w.oneIn(6), waits = !w.oneIn(4);
  Tensors arguments =
      w.declare(takesBuffer && w.oneIn(2) ? Types() : w.carriedTypes());
  Type type = givesBuffer                       ? w.anyType()
              : arguments.empty() || w.oneIn(3) ? w.carriedType()
                                                : arguments[0].type;
  string future =
      format("!async.value<{0}>", givesBuffer ? type.memref() : type.str());

  // The token becomes ready when a task ends, or when the caller says so.
  bool isManual = waits && w.oneIn(2);
  string token = isManual ? w.value("async.runtime.create : !async.token")
                 : waits  ? w.value("async.execute {{\nasync.yield\n}")
                          : "";
  Strings declared{"%number: i64"}, operands{w.scope.number}, types{"i64"};
  auto pass = [&](const string &argument, const string &operand,
                  const string &type) {
    declared.push_back(argument + ": " + type);
    operands.push_back(operand);
    types.push_back(type);
  };
  if (waits)
    pass("%ready", token, "!async.token");
  for (const Tensor &argument : arguments)
    pass(argument.name, w.pick(argument.type).name, argument.type.str());
  Buffer buffer;
  if (takesBuffer) {
    buffer = makeReadOnly(w);
    pass("%buffer", buffer.name, buffer.typeStr());
    buffer.name = "%buffer";
  }

  w.function(format("async.func {0}{1}({2}) -> {3}",
                    w.oneIn(3) ? "" : "private ", name, declared, future),
             [&] {
               w.isolate();
               w.scope.number = "%number";
               w.add(arguments);
               w.statements(w.oneIn(4));
               if (waits)
                 w.emit("async.await %ready : !async.token");
               if (takesBuffer)
                 w.observe(buffer);
               w.statements(w.roll(3));
               if (!givesBuffer)
                 return w.emit("async.return {0} : {0:t}",
                               w.finishBlock({type}));
               w.observeUnused();
               w.emit("async.return {0} : {0:t}", allocate(w, type));
             });
  string value = w.value("async.call {0}({1}) : ({2}) -> {3}", name, operands,
                         types, future);
  w.statements(w.roll(4));
  if (isManual)
    w.emit("async.runtime.set_available {0} : !async.token", token);
  string result = w.value("async.await {0} : {1}", value, future);
  if (!givesBuffer)
    return w.add({result, type});
  workOn(w, {{result, type}});
  w.emit("memref.dealloc {0} : {1}", result, type.memref());
}

static void readInTask(Writer &w) {
  // A task that outlives its block would leave the buffer to the program.
  llvm::SaveAndRestore unguarded(w.scope.guarded, Types());
  Buffer buffer = makeReadOnly(w);
  string dialect = w.oneIn(2) ? "braid" : "async", value = w.fresh();
  w.emit("{0}, {1} = {2}.execute -> !{2}.value<i64> {{", w.fresh(), value,
         dialect);
  w.nested([&] {
    w.isolate();
    w.observe(buffer);
    w.emit("{0}.yield {1} : i64\n}", dialect, w.scope.number);
  });
  w.statements(w.between(1, 3));
  w.observe(w.value("{0}.await {1} : !{0}.value<i64>", dialect, value), "i64");
}

static const Family families[] = {
    {"async-call", 10, asyncCall, Nests},
    {"task-memref", 6, readInTask, Nests},
};
