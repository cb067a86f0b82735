#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_PRINTING_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_PRINTING_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// Prints each function's convention, where each tensor is last used, and where
/// each asynchronous op is complete.
void printAnalyses(Functions &functions, raw_ostream &out);

/// Prints `op` as its first result, or else as its name and position.
void printOp(Operation *op, raw_ostream &out, AsmState &names);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_PRINTING_H
