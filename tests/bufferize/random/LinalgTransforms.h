#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_LINALGTRANSFORMS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_LINALGTRANSFORMS_H

#include "mlir/IR/BuiltinOps.h"

#include <random>

namespace mlir::braid::test {

/// Applies upstream's tiling, fusion, padding and vectorization to a few linalg
/// ops, and returns whether any applied. The program's output may change, as
/// when a reduction is padded.
bool transformLinalgOps(ModuleOp module, std::mt19937 &random);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_LINALGTRANSFORMS_H
