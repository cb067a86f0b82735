// Short sequences of ops that the rewrites in transforms/simplify/ match, or
// nearly match.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_IDIOMS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_IDIOMS_H

#include "Writer.h"

namespace mlir::braid::test::generator {

/// Where an idiom is written. In a branch that is never taken it gets sizes
/// wrong, as code does after a test of a size, and must still simplify to valid
/// IR.
struct Site {
  Writer &w;
  bool isDead;

  /// 0, or in dead code sometimes more.
  int64_t error() { return isDead && w.oneIn(2) ? w.between(1, 2) : 0; }
  /// `type` with some of its sizes static and the others dynamic.
  Type retype(const Type &type);
  /// A value of `type`, often a cast of a more static one.
  Tensor input(const Type &type);
  /// Often casts `t`, or reads or writes a part of it, before it adds it.
  void use(Tensor t);
  Tensor fill(const string &scalar, const Type &type);
  /// A static type's `tensor.splat`, `tensor.from_elements` or constant.
  Tensor literal(const Type &type);
  /// Pads `t` with `scalar` by a few elements.
  Tensor pad(const Tensor &t, const string &scalar);

  /// A `memref.alloc` with defined elements, which `release` frees.
  Buffer allocate(const Type &type);
  void release(const Buffer &buffer);
  Buffer cast(const Buffer &buffer, const Type &type,
              const string &layout = "");
};

using Idiom = void (*)(Site &);

/// Writes one of `idioms`, sometimes in a branch that is never taken.
void writeIdiom(Writer &w, const std::vector<Idiom> &idioms);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_IDIOMS_H
