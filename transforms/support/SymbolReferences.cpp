#include "braid/transforms/support/SymbolReferences.h"

using namespace mlir;
using namespace mlir::braid;

bool SymbolReferenceFinder::forEachIn(Attribute attr, Callback visit) {
  if (!attr || isa<IntegerAttr, FloatAttr, StringAttr>(attr))
    return false;
  if (auto reference = dyn_cast<SymbolRefAttr>(attr)) {
    visit(reference);
    return true;
  }
  auto [entry, isNew] = referencesIn.try_emplace(attr);
  SmallVectorImpl<SymbolRefAttr> &references = entry->second;
  if (isNew)
    attr.walk<WalkOrder::PreOrder>([&](SymbolRefAttr reference) {
      references.push_back(reference);
      return WalkResult::skip();
    });
  for (SymbolRefAttr reference : references)
    visit(reference);
  return !references.empty();
}

bool SymbolReferenceFinder::forEachIn(Operation *op, Callback visit) {
  NamedAttrList inherent;
  bool found = false;
  if (!op->isRegistered())
    found = forEachIn(op->getPropertiesAsAttribute(), visit);
  else if (op->getPropertiesStorageSize())
    op->getName().populateInherentAttrs(op, inherent);
  for (NamedAttribute attr : inherent)
    found |= forEachIn(attr.getValue(), visit);
  for (NamedAttribute attr : op->getRawDictionaryAttrs())
    found |= forEachIn(attr.getValue(), visit);
  return found;
}
