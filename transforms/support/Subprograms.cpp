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
  auto finish = [](Attribute attr) {
    return std::pair(attr, WalkResult::skip());
  };
  replacer.addReplacement([&](LLVM::DISubprogramAttr scope) {
    if (scope.getId() != old)
      return finish(scope);
    // The retained nodes would still belong to the original.
    return finish(LLVM::DISubprogramAttr::get(
        scope.getContext(), scope.getRecId(), scope.getIsRecSelf(), renewed,
        scope.getCompileUnit(), scope.getScope(), scope.getName(),
        scope.getLinkageName(), scope.getFile(), scope.getLine(),
        scope.getScopeLine(), scope.getSubprogramFlags(), scope.getType(),
        /*retainedNodes=*/{}, scope.getAnnotations()));
  });
  // The copies share their types, which are most of the debug information.
  replacer.addReplacement([&](LLVM::DITypeAttr type) { return finish(type); });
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
