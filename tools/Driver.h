// What braid-opt and braid-run have in common.

#ifndef BRAID_TOOLS_DRIVER_H
#define BRAID_TOOLS_DRIVER_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir {
class DialectRegistry;

namespace braid {

/// Makes `--version` name Braid and the MLIR that it was built against.
void registerVersion();

/// Reads a file, or standard input for `-`, less a UTF-8 byte order mark.
/// Reports an error and returns null if that fails, or if parsing it would
/// overflow the stack. Under `bazel run`, first goes back to the folder where
/// the user typed the command.
std::unique_ptr<llvm::MemoryBuffer> openInput(StringRef tool, StringRef path,
                                              const DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_TOOLS_DRIVER_H
