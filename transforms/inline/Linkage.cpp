#include "braid/transforms/inline/Linkage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::braid::inlining {

Linkage LinkageFinder::find(Operation *function) {
  if (auto *own =
          dyn_cast_if_present<DialectLinkageInterface>(function->getDialect()))
    return own->getLinkage(function);
  auto attribute = function->getAttrOfType<LLVM::LinkageAttr>(
      isa<LLVM::LLVMFuncOp>(function) ? "linkage" : "llvm.linkage");
  if (!attribute)
    return {};

  // The linker keeps one module's copy of a comdat, so that must be complete.
  auto isAlone = [&] {
    Attribute comdat = function->getAttr("comdat");
    if (!comdat)
      return true;
    auto [entry, isNew] = comdats.try_emplace(function->getParentOp());
    if (isNew)
      for (Operation &sibling : *function->getBlock())
        if (Attribute other = sibling.getAttr("comdat"))
          ++entry->second[other];
    return entry->second.lookup(comdat) == 1;
  };
  switch (attribute.getLinkage()) {
  case LLVM::Linkage::AvailableExternally:
  case LLVM::Linkage::Internal:
  case LLVM::Linkage::Private:
    return {/*isReplaceable=*/false, /*isDroppable=*/true};
  case LLVM::Linkage::LinkonceODR:
    return {/*isReplaceable=*/false, isAlone()};
  case LLVM::Linkage::Linkonce:
    return {/*isReplaceable=*/true, isAlone()};
  case LLVM::Linkage::Common:
  case LLVM::Linkage::ExternWeak:
  case LLVM::Linkage::Weak:
    return {/*isReplaceable=*/true, /*isDroppable=*/false};
  case LLVM::Linkage::Appending:
  case LLVM::Linkage::External:
  case LLVM::Linkage::WeakODR:
    return {};
  }
  llvm_unreachable("unknown linkage");
}

} // namespace mlir::braid::inlining
