#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_FAMILY_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_FAMILY_H

#include "llvm/ADT/StringRef.h"

namespace mlir::braid::test::generator {
class Writer;

/// What limits the places where a family's statements may be.
enum Trait : unsigned {
  /// Holds other statements, so it stops at some depth.
  Nests = 1,
  /// Touches state that tasks would race for, so it is not in a pure scope.
  Impure = 2,
  /// The stock bufferizer takes it: it is also in `Features::BraidWhile`.
  Stock = 4,
};

/// A kind of statement. Each seed enables a few, so that they meet often. A
/// static object in any file of this folder adds one:
///
///   static void reverse(Writer &w) {
///     Tensor t = w.pick(w.anyType(/*minRank=*/1));
///     w.add(w.tensor(t.type, "my.reverse {0} : {0:t}", t));
///   }
///   static const Family family("reverse", /*percent=*/20, reverse);
///
/// `percent` of the seeds enable it. `write` may write nothing.
struct Family {
  Family(llvm::StringRef name, unsigned percent, void (*write)(Writer &),
         unsigned traits = 0);
  Family(const Family &) = delete;

  llvm::StringRef name;
  unsigned percent;
  void (*write)(Writer &);
  unsigned traits;
};

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_FAMILY_H
