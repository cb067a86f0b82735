#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_H

#include <string>

namespace mlir::braid::test {

enum class Features {
  /// Loops, branches, blocks, calls, tasks and guards, in both dialects.
  All,
  /// One function whose only loop is `braid.while`, for the stock bufferizer.
  BraidWhile
};

/// A program on tensors that ends, reads nothing undefined, and prints.
std::string generateProgram(unsigned seed, Features features);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_H
