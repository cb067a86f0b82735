// Chooses a seed's families of statements, and writes `@main`.

#include "Generator.h"

#include "Control.h"

#include <map>

using namespace mlir::braid::test;
using namespace mlir::braid::test::generator;

/// Sorted by name, so that the order of linking does not change a program.
static std::map<llvm::StringRef, const Family *> &getFamilies() {
  static std::map<llvm::StringRef, const Family *> families;
  return families;
}

Family::Family(llvm::StringRef name, unsigned percent, void (*write)(Writer &),
               unsigned traits)
    : name(name), percent(percent), write(write), traits(traits) {
  if (!getFamilies().emplace(name, this).second)
    llvm::report_fatal_error("two families are named " + name);
}

static bool isBeyondUpstream(llvm::StringRef name) {
  return name.starts_with("task-") || name.ends_with("-pack") ||
         name.starts_with("global-") ||
         llvm::is_contained({"alloc-flow", "alloc-freed", "alloc-kept",
                             "async-call", "blocks", "buffer-use", "guard",
                             "idiom-memref", "idiom-reshape-buffer",
                             "idiom-subview", "shift", "unsigned"},
                            name);
}

string mlir::braid::test::generateProgram(unsigned seed, Features features,
                                          const string &favored) {
  Writer w(seed, /*isStock=*/features == Features::BraidWhile);
  for (auto [name, family] : getFamilies()) {
    if ((w.isStock && !(family->traits & Stock)) ||
        (features == Features::Upstream && isBeyondUpstream(name)))
      continue;
    if ((!favored.empty() && name.starts_with(favored)) ||
        (w.isStock && name == "while"))
      w.enable(*family, /*weight=*/6);
    else if (w.roll(100) < family->percent)
      w.enable(*family, w.between(1, family->traits & Nests ? 5 : 3));
  }
  w.function("func.func @main()", [&] {
    w.scope.number = w.value("arith.index_cast {0} : index to i64",
                             w.operand(w.between(1, 9)));
    while (w.hasRoom())
      functionStatements(w, 2);
    w.observeUnused();
    for (const Tensor &tensor : Tensors(w.scope.live))
      if (w.oneIn(4))
        w.observe(tensor);
    w.emit("vector.print {0} : i64\nreturn", w.scope.number);
  });
  return w.getModule(seed);
}
