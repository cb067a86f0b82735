// Vectors and masks for other ops to use.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORVALUES_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORVALUES_H

#include "Writer.h"

namespace mlir::braid::test::generator {

string constantVector(Writer &w, const Type &type, bool isSplat);

/// A vector whose elements differ, and which no pass can know.
string opaqueVector(Writer &w, const Type &type);

/// A mask that may be known, and is often all true or all false.
string anyMask(Writer &w, const Integers &sizes);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_VECTORVALUES_H
