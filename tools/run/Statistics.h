#ifndef BRAID_TOOLS_RUN_STATISTICS_H
#define BRAID_TOOLS_RUN_STATISTICS_H

#include "mlir/Support/LLVM.h"

#include <chrono>

namespace mlir {
class OpPassManager;

namespace braid {

/// Adds passes that make a program on buffers count what it does with them.
void addCountingPasses(OpPassManager &passes);

/// Has the task runtime count too.
void startCounting();

void printStatistics(raw_ostream &out,
                     std::chrono::duration<double> compileTime,
                     std::chrono::duration<double> runTime);

} // namespace braid
} // namespace mlir

#endif // BRAID_TOOLS_RUN_STATISTICS_H
