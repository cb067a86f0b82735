#include "braid/transforms/support/Subprograms.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::braid {

static DistinctAttr getSubprogramId(Operation *function) {
  auto scoped = function->getLoc()
                    ->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>();
  return scoped ? scoped.getMetadata().getId() : nullptr;
}

void renewSubprogram(Operation *function) {
  DistinctAttr old = getSubprogramId(function);
  if (!old)
    return;
  auto renewed = DistinctAttr::create(old.getReferencedAttr());
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](DistinctAttr id) { return id == old ? renewed : id; });
  // The copies share their types, which are most of the debug information.
  auto keep = [](Attribute attr) {
    return std::pair(attr, WalkResult::skip());
  };
  replacer.addReplacement([&](LLVM::DITypeAttr type) { return keep(type); });
  replacer.addReplacement(
      [&](LLVM::DICompileUnitAttr unit) { return keep(unit); });
  replacer.recursivelyReplaceElementsIn(function, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/true);
}

void separateSubprograms(ModuleOp module) {
  DenseSet<Attribute> taken;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (DistinctAttr id = getSubprogramId(function);
        id && !function.isExternal() && !taken.insert(id).second)
      renewSubprogram(function);
}

} // namespace mlir::braid
