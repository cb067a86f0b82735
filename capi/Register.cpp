#include "braid-c/Register.h"

#include "TraitIDs.h"
#include "braid/transforms/Register.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

#include <mutex>

using namespace mlir;

void mlirBraidRegisterDialects(MlirDialectRegistry registry) {
  braid::settleTraitIDs();
  braid::registerDialects(*unwrap(registry));
}

void mlirBraidRegisterPasses() {
  braid::settleTraitIDs();
  // An MLIR with assertions aborts if a pipeline is registered twice.
  static std::once_flag once;
  std::call_once(once, braid::registerPasses);
}

MlirStringRef mlirBraidGetVersion() { return wrap(StringRef(braid::version)); }
