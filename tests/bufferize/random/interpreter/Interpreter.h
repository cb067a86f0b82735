#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_INTERPRETER_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_INTERPRETER_H

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace mlir::braid::test {

struct Outcome {
  /// What `vector.print` wrote, and then the results of `@main`.
  std::string output;
  /// The bits of each number in `output`, which rounds floats.
  std::vector<int64_t> printed;
  /// The kind of the first fault, such as "use after free", or empty.
  std::string fault;
  /// The location and text of the op at fault.
  std::string faultyOp;
  unsigned leaks = 0;
  /// What `memref.alloc` and `memref.copy` did.
  int64_t allocations = 0, liveBytes = 0, peakBytes = 0, copiedBytes = 0;
  /// A measure of the time and memory that the run took.
  int64_t steps = 0;
};

/// Between them, the two extremes show most races. With `TasksLast`, parallel
/// loops also run backwards.
enum class Schedule { TasksFirst, TasksLast };

/// Runs `@main` of a module that verifies, up to its first fault. A tensor is
/// never changed, so a run on tensors is the reference for one on buffers.
/// The context needs `registerDialects`, for the models of `async` ops.
Outcome interpret(ModuleOp module, Schedule schedule,
                  int64_t stepLimit = 20'000'000);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_INTERPRETER_H
