// `materialize_in_destination` into tensors.

#include "Buffers.h"
#include "Control.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir::braid::test::generator;

static Tensor materialize(Writer &w, const Tensor &source,
                          const Tensor &destination) {
  return w.tensor(destination.type,
                  "bufferization.materialize_in_destination {0} in {1} : "
                  "({0:t}, {1:t}) -> {1:t}",
                  source, destination);
}

static void intoTemporary(Writer &w) {
  Tensor source = w.pick(w.looseType());
  Tensor destination = w.emptyLike(source);
  if (w.oneIn(2))
    destination = w.map({}, destination, /*readsOutput=*/false);
  w.add(materialize(w, source, destination));
}

static Tensor update(Writer &w, const Tensor &t, bool isLast);

static Tensor updateInCallee(Writer &w, const Tensor &t) {
  string name = w.fresh("@f");
  Tensor destination{"%destination", t.type}, source{"%source", t.type};
  w.function(format("func.func private {0}(%number: i64, {1:d}, {2:d}) -> "
                    "{1:t}{3}",
                    name, destination, source,
                    w.oneIn(3) ? "" : " attributes {no_inline}"),
             [&] {
               w.scope.number = "%number";
               w.scope.live = {source};
               Tensor result = update(w, destination, /*isLast=*/false);
               w.finishBlock({});
               w.emit("return {0} : {0:t}", result);
             });
  return w.tensor(t.type,
                  "func.call {0}({1}, {2}, {3}) : (i64, {2:t}, {3:t}) -> {2:t}",
                  name, w.scope.number, t, w.pick(t.type));
}

/// Materializes into all or part of `t`, which lives in a memref. No other
/// statement sees `t`, so nothing else writes the memref. If `isLast`, the
/// result is not used.
static Tensor update(Writer &w, const Tensor &t, bool isLast) {
  auto inBlock = [&](const Tensor &inner) {
    Tensor result = update(w, inner, /*isLast=*/false);
    w.finishBlock({});
    return Tensors{result};
  };
  unsigned kind = w.scope.depth < 3 && w.hasRoom() ? w.roll(8) : 7;
  if (kind == 0)
    return writeIf(w, w.condition(), {t.type}, [&](bool isThen) {
      return isThen || w.oneIn(2) ? inBlock(t) : Tensors{t};
    })[0];
  if (kind == 1)
    return writeFor(w, tripCount(w), {t},
                    [&](const string &index, const Tensors &carried) {
                      w.scope.number = w.mixIndices(w.scope.number, {index});
                      return inBlock(carried[0]);
                    })[0];
  if (kind == 2)
    return updateInCallee(w, t);
  if (kind < 5 && t.type.count() > 1) {
    Slice slice = w.slice(t.type);
    Tensor part = update(w, w.extractSlice(t, slice), isLast && w.oneIn(2));
    return isLast ? t : w.insertSlice(part, t, slice);
  }
  w.statements(w.oneIn(3));
  Tensor source = w.oneIn(3) ? w.map({t}, w.emptyLike(t), /*readsOutput=*/false)
                             : w.pick(t.type);
  Tensor result = materialize(w, source, t);
  if (w.oneIn(25)) {
    w.mayRefuse = true;
    w.observe(t);
  }
  return result;
}

static void intoMemref(Writer &w) {
  // A check would skip the free.
  llvm::SaveAndRestore unguarded(w.scope.guarded, Types());
  Buffer buffer = allocate(w, w.anyType());
  Tensor t =
      w.tensor(buffer.type,
               "bufferization.to_tensor {0} restrict writable : {0:t} to {1}",
               buffer, buffer.type);
  if (w.oneIn(3))
    t = update(w, t, /*isLast=*/false);
  bool isUnused = !w.oneIn(3);
  t = update(w, t, isUnused);
  if (!isUnused)
    w.observe(t);
  w.observe(buffer);
  if (!w.isEnabled("alloc-kept") || w.oneIn(2))
    w.emit("memref.dealloc {0} : {0:t}", buffer);
}

static const Family families[] = {
    {"materialize-temporary", 6, intoTemporary},
    {"materialize-memref", 12, intoMemref},
};
