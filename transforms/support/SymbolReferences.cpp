#include "braid/transforms/support/SymbolReferences.h"

using namespace mlir;
using namespace mlir::braid;

void SymbolReferenceFinder::collect(
    Attribute attr, SmallVectorImpl<SymbolRefAttr> &references) {
  SmallVector<Attribute> parts;
  attr.walk<WalkOrder::PreOrder>([&](Attribute part) {
    if (auto reference = dyn_cast<SymbolRefAttr>(part)) {
      references.push_back(reference);
      return WalkResult::skip();
    }
    if (withoutReferences.contains(part))
      return WalkResult::skip();
    parts.push_back(part);
    return WalkResult::advance();
  });
  if (references.empty())
    withoutReferences.insert_range(parts);
}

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
    collect(attr, references);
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
