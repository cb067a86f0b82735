#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_CASES_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_CASES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/Sequence.h"

#include <string>

namespace mlir::braid::test {

/// The program of a seed, and the passes to try on it.
struct Case {
  std::string text, pipeline;
  /// Null if the text is invalid.
  OwningOpRef<ModuleOp> program;
  /// What upstream's transformations did. If they broke the program, it is the
  /// one from before them.
  enum { Untouched, Transformed, Broken } upstream = Untouched;
};

/// BRAID_FAVORED=prefix enables the generator's families of those names. With
/// BRAID_PLAN set, each pipeline that leaves only buffers plans their memory.
Case makeCase(unsigned seed, MLIRContext &context);

/// A program that upstream may well bufferize too. Every other one is first
/// transformed by upstream. It has no pipeline.
Case makeCaseForUpstream(unsigned seed, MLIRContext &context);

/// BRAID_SEEDS=first:count, or else the first `usualCount` seeds, and a fifth
/// of them under AddressSanitizer.
llvm::iota_range<unsigned> getSeeds(unsigned usualCount);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_CASES_H
