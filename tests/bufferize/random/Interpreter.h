#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_H

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace mlir::braid::test {

struct Outcome {
  std::vector<int64_t> printed;
  /// The first misuse of memory, or empty.
  std::string fault;
  unsigned leaks = 0;
};

/// Between them, the two extremes show most races with a task.
enum class Schedule { TasksFirst, TasksLast };

/// Runs `@main`, on tensors or buffers of one dimension. A tensor is never
/// changed, so a run on tensors is the reference for one on buffers.
Outcome interpret(ModuleOp module, Schedule schedule);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_H
