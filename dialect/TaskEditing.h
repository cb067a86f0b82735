// Changes the results and operands of any op with TaskOpInterface. The body is
// moved, never cloned, so the cost does not depend on its size and pointers
// into it stay valid. Attributes and locations are kept, and the rewriter's
// listener hears of every change.

#ifndef BRAID_DIALECT_TASKEDITING_H
#define BRAID_DIALECT_TASKEDITING_H

#include "braid/dialect/TaskInterfaces.h"

namespace mlir {
class RewriterBase;

namespace braid {

/// Replaces `task` with one that also yields `values`, as its last results.
/// Fails, and changes nothing, if the terminator cannot see one of them.
FailureOr<TaskOpInterface>
addTaskResults(RewriterBase &rewriter, TaskOpInterface task, ValueRange values);

/// Makes `task` wait for the task values `operands` too, and returns the new
/// arguments of its body. Fails, and changes nothing, if one of them is not a
/// task value of this op's dialect or does not dominate the task.
FailureOr<Block::BlockArgListType> addTaskOperands(RewriterBase &rewriter,
                                                   TaskOpInterface task,
                                                   ValueRange operands);

/// Replaces `task` with one that lacks its unused value results, or those of
/// them that `canDrop` accepts. Returns `task` itself if it has none.
TaskOpInterface
dropUnusedTaskResults(RewriterBase &rewriter, TaskOpInterface task,
                      function_ref<bool(Value)> canDrop = nullptr);

} // namespace braid
} // namespace mlir

#endif // BRAID_DIALECT_TASKEDITING_H
