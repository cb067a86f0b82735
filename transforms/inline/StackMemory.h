#ifndef BRAID_TRANSFORMS_INLINE_STACKMEMORY_H
#define BRAID_TRANSFORMS_INLINE_STACKMEMORY_H

#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/Decision.h"
#include "mlir/IR/Builders.h"

namespace mlir::braid::inlining {

/// Returns whether `op` runs its region as a task.
bool isTask(Operation *op);

/// Plans what becomes of the callee's stack allocations and by-value arguments
/// at `call`. Changes no IR.
Obstacle planStack(const Function &caller, CallOpInterface call,
                   const Function &callee, bool movesBody, StackPlan &plan);

/// Moves `allocation`, whose operands are constants, to the start of `frame`.
void hoistAllocation(Operation *allocation, Region &frame);

/// Returns a pointer to a copy of what `pointer` points to. The copy is made at
/// the builder's position, in a slot of the plan's frame if it has one.
Value copyByValue(OpBuilder &builder, Location loc, Value pointer,
                  const ByValueArgument &argument, const StackPlan &plan);
void releaseCopy(OpBuilder &builder, Value slot, const StackPlan &plan);

/// Makes an ordinary call of one of a plan's `tailCalls`.
void clearTailCall(Operation *call);

/// `restoreStack` releases what has been allocated since `saveStack`.
Value saveStack(OpBuilder &builder, Location loc);
void restoreStack(OpBuilder &builder, Value saved);

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_STACKMEMORY_H
