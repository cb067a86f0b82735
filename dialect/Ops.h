#ifndef BRAID_DIALECT_OPS_H
#define BRAID_DIALECT_OPS_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::braid {
/// Fills a new block, terminator included, given its arguments.
using BodyBuilderFn = function_ref<void(OpBuilder &, Location, ValueRange)>;
} // namespace mlir::braid

#include "braid/dialect/Dialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "braid/dialect/Types.h.inc"

#define GET_OP_CLASSES
#include "braid/dialect/Ops.h.inc"

#endif // BRAID_DIALECT_OPS_H
