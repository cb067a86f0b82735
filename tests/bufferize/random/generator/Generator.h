#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_GENERATOR_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_GENERATOR_H

#include <string>

namespace mlir::braid::test {

enum class Features {
  /// Every family of statements.
  All,
  /// One function whose only loop is `braid.while`, for the stock bufferizer.
  BraidWhile,
  /// Without the families that upstream cannot bufferize and free.
  Upstream
};

/// A program that ends, has no undefined behaviour, and prints hashes from
/// `@main`. Its module has the attribute `test.may_refuse` if Braid may reject
/// it. The families whose names start with `favored` are all enabled.
std::string generateProgram(unsigned seed, Features features,
                            const std::string &favored = "");

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_GENERATOR_H
