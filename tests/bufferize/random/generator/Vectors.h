#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORS_H

#include "Writer.h"

namespace mlir::braid::test::generator {

/// Reads a vector from a buffer and observes it, or writes one into it.
void transferBuffer(Writer &w, const Buffer &buffer);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORS_H
