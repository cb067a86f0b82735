// What threading tokens and lowering them both need to know and do.

#ifndef BRAID_TRANSFORMS_GPU_TOKENS_H
#define BRAID_TRANSFORMS_GPU_TOKENS_H

#include "braid/dialect/TaskInterfaces.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid::gpu_detail {

enum class Role {
  /// Host code, whose regions may run in any way.
  Host,
  /// Work for the device: an op that can take and give tokens, bar a wait.
  Device,
  Task,
  Await,
  /// Passes its last operands through each region in turn. The first region's
  /// terminator also gives the results.
  Loop,
  /// Runs one of its regions, whose terminator gives the results.
  Branch,
};

Role getRole(Operation *op);

bool isToken(Value value);

/// Whether `value` is a task value that holds a token.
bool holdsToken(Value value);

/// Whether `op` is a branch that can pass a token to its successors.
bool canPassTokens(Operation *op);

/// The functions in `root` that run on the host.
SmallVector<FunctionOpInterface> getHostFunctions(Operation *root);

/// The ops of `function` in order, without those of nested functions.
SmallVector<Operation *> getBodyOps(FunctionOpInterface function);

/// Whether `use` awaits its value, or gives it to a task, exactly once each
/// time that the value is defined.
bool isAwaitedOnce(OpOperand &use);

/// A token that follows all of `tokens`.
Value createJoin(OpBuilder &builder, Location loc, ValueRange tokens);

void createHostWait(OpBuilder &builder, Location loc, ValueRange tokens);

/// Makes the device op depend on `token` alone and give a token as its last
/// result, for which it may have to be replaced.
Operation *makeAsync(Operation *op, Value token);

/// Repeats or drops the results of `task` that hold a token until each has
/// exactly one use.
TaskOpInterface splitTokenResults(RewriterBase &rewriter, TaskOpInterface task);

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_TOKENS_H
