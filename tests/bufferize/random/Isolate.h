#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_ISOLATE_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_ISOLATE_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace mlir::braid::test {

struct Isolated {
  std::string result;
  /// How the process died, or empty if it gave a result.
  std::string crash;
};

/// The `crash` of a job that does not end.
inline constexpr char endless[] = "no end";

/// Runs `job` in a child process, so that the caller outlives a crash, an
/// endless loop or a sanitizer's report, and sees none of the job's changes.
Isolated isolate(llvm::function_ref<std::string()> job);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_ISOLATE_H
