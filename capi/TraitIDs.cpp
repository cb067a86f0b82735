#include "TraitIDs.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <mutex>

using namespace mlir;

void braid::settleTraitIDs() {
  static std::once_flag once;
  std::call_once(once, [] {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    Location loc = UnknownLoc::get(&context);
    OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
    module->push_back(ModuleOp::create(loc));
    // This uses `IsTerminator`, and all the traits of a module.
    (void)module->getBody()->mightHaveTerminator();
  });
}
