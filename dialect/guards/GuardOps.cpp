#include "braid/dialect/guards/GuardOps.h"

using namespace mlir;
using namespace mlir::braid;

#define GET_OP_CLASSES
#include "braid/dialect/guards/GuardOps.cpp.inc"

void BraidDialect::registerGuardOps() {
  addOperations<
#define GET_OP_LIST
#include "braid/dialect/guards/GuardOps.cpp.inc"
      >();
}
