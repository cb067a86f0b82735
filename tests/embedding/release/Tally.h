#ifndef TALLY_H
#define TALLY_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#include "TallyDialect.h.inc"

#define GET_OP_CLASSES
#include "TallyOps.h.inc"

#endif // TALLY_H
