#include "braid/dialect/arrays/ArrayOps.h"

using namespace mlir;
using namespace mlir::braid;

#define GET_OP_CLASSES
#include "braid/dialect/arrays/ArrayOps.cpp.inc"

void BraidDialect::registerArrayOps() {
  addOperations<
#define GET_OP_LIST
#include "braid/dialect/arrays/ArrayOps.cpp.inc"
      >();
}
