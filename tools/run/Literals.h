// Arguments and results as text. A printed result is a valid argument.

#ifndef BRAID_TOOLS_RUN_LITERALS_H
#define BRAID_TOOLS_RUN_LITERALS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"

namespace mlir::braid {

/// Reads a value for a parameter of `type`: a number, or a tensor or memref of
/// numbers. A number comes back as a tensor of one element. Null on error.
DenseElementsAttr parseLiteral(StringRef text, Type type,
                               function_ref<InFlightDiagnostic()> emitError);

/// Whether `type` is a number, or a tensor or memref of numbers.
bool isPrintable(Type type);

} // namespace mlir::braid

/// Prints a line on standard output. `type` is the opaque pointer of a number
/// or memref type, and `value` is the address of its form in LLVM.
extern "C" void braidRunPrint(uintptr_t type, const void *value);

#endif // BRAID_TOOLS_RUN_LITERALS_H
