// What all of the tools have in common.

#ifndef BRAID_TOOLS_DRIVER_H
#define BRAID_TOOLS_DRIVER_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir {
class DialectRegistry;

namespace braid {

/// Makes `--version` name Braid and the MLIR that it was built against.
void registerVersion();

/// Both are 0 in bytecode.
struct Position {
  unsigned line = 0, column = 0;
};

/// Returns where parsing `input` would overflow the stack, if anywhere.
std::optional<Position> findExcessNesting(llvm::MemoryBufferRef input,
                                          const DialectRegistry &registry);
std::string describeNestingLimit();

/// Reads a file, or standard input for `-`, less a UTF-8 byte order mark.
/// Reports an error and returns null if that fails, or if parsing it would
/// overflow the stack. Under `bazel run`, first goes back to the folder where
/// the user typed the command.
std::unique_ptr<llvm::MemoryBuffer> openInput(StringRef tool, StringRef path,
                                              const DialectRegistry &registry);

} // namespace braid
} // namespace mlir

#endif // BRAID_TOOLS_DRIVER_H
