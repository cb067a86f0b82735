#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_SLICES_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_SLICES_H

#include "Writer.h"

namespace mlir::braid::test::generator {

/// Inserts `part` into a larger tensor, which may have a higher rank. That is
/// a live one, or one filled with `background`. `part` is exact and has
/// elements.
Tensor embed(Writer &w, const Tensor &part, const string &background);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_SLICES_H
