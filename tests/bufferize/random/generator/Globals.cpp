// Statements on tensors that say where they are stored.

#include "Writer.h"

using namespace mlir::braid::test::generator;

/// A program has one global of each kind for a type, so its uses meet.
static string getGlobal(Writer &w, const Type &type, bool isMutable) {
  string name = (isMutable ? "@state_" : "@weights_") + type.shape();
  w.global(name, format("ml_program.global private {0}{1}({2} : {3}) : {3}",
                        isMutable ? "mutable " : "", name,
                        w.dense(type, w.oneIn(4)), type));
  return name;
}

static void loadConstant(Writer &w) {
  Type type = w.anyType().asStatic();
  w.add(w.tensor(type, "ml_program.global_load{0} {1} : {2}",
                 w.oneIn(3) ? "" : "_const",
                 getGlobal(w, type, /*isMutable=*/false), type));
}

static void updateState(Writer &w) {
  Type type = w.anyType().asStatic();
  string name = getGlobal(w, type, /*isMutable=*/true);
  auto load = [&] {
    w.add(w.tensor(type, "ml_program.global_load {0} : {1}", name, type));
  };
  if (!w.oneIn(3)) {
    load();
    w.statements(w.roll(3));
  }
  if (w.oneIn(4))
    return;
  w.emit("ml_program.global_store {0} = {1} : {1:t}", name, w.pick(type));
  w.statements(w.roll(2));
  if (!w.oneIn(3))
    load();
}

static void allocate(Writer &w, unsigned space) {
  Type type = w.looseType();
  string where = space ? format(" {{memory_space = {0} : i64}", space) : "";
  Tensor source = w.pick(type);
  if (w.oneIn(2))
    return w.add(w.tensor(type,
                          "bufferization.alloc_tensor() copy({0}){1} : {2}",
                          source, where, type));
  w.add(w.map({source},
              w.tensor(type, "bufferization.alloc_tensor({0}){1} : {2}",
                       w.dynamicSizes(source), where, type),
              /*readsOutput=*/false));
}

static const Family families[] = {
    {"global-constant", 8, loadConstant},
    {"global-state", 10, updateState, Impure},
    {"alloc-tensor", 6, [](Writer &w) { allocate(w, 0); }},
    {"alloc-space", 8, [](Writer &w) { allocate(w, w.roll(3)); }},
};
