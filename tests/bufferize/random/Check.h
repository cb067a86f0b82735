#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_CHECK_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_CHECK_H

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace mlir::braid::test {

/// On a module, lets a pass reject it with a located error.
inline constexpr char mayRefuse[] = "test.may_refuse";

struct Verdict {
  /// How the passes failed, in words that do not depend on the program, or
  /// empty if they did not.
  std::string failure;
  /// The particulars of the failure, or else of a refusal.
  std::string detail;

  bool isRefusal() const { return failure.empty() && !detail.empty(); }
};

/// A context with every dialect and pass, and no threads.
std::unique_ptr<MLIRContext> createContext();

/// Runs the passes on `module`, and returns their first error.
std::optional<Verdict> compile(ModuleOp module, StringRef pipeline,
                               bool verifies = true);

/// Runs the passes on a copy of the program, and compares what the two do.
/// After Braid's bufferization, no buffer may leak.
Verdict checkHere(ModuleOp program, StringRef pipeline);

/// The same in a child process, whose crash is a failure.
Verdict check(ModuleOp program, StringRef pipeline);

/// The text of a small program that fails in the same way, and its verdict.
std::string shrinkFailure(ModuleOp program, StringRef pipeline,
                          const Verdict &verdict);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_CHECK_H
