// Inlining in the presence of LLVM's exceptions, which the dialect's own hooks
// refuse. With exceptions on, most calls of a C++ program involve them.

#ifndef BRAID_TRANSFORMS_INLINE_EXCEPTIONS_H
#define BRAID_TRANSFORMS_INLINE_EXCEPTIONS_H

#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/Decision.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/InliningUtils.h"

namespace mlir::braid::inlining {

/// Whether `call` is an `llvm.invoke`.
bool isInvoke(Operation *call);

/// Asks the dialects whether `call` may be inlined, exceptions apart.
bool isLegalButForExceptions(const InlinerInterface &hooks, Operation *call,
                             Operation *callee, bool isCloned);

/// Plans where the exceptions of `callee` go once it is at `call`.
Obstacle planUnwinding(const Function &caller, Operation *call,
                       const Function &callee, Placement &placement);

/// Gives the function around `call` the personality of `callee`, if it has one.
void inheritPersonality(Operation *call, Operation *callee);

/// Sends the exceptions of an inlined body to the landing pad of the invoke
/// that it replaces.
class Unwinder {
public:
  /// Replaces `call`, an invoke, by a plain call and a branch.
  Unwinder(CallOpInterface &call, const UnwindPlan &plan);

  /// Makes invokes of the inlined calls, which splits their blocks. Until
  /// `connect`, they unwind to an empty block: a walk stays within the body.
  void convertCalls(const UnwindPlan &plan, const IRMapping &mapping);
  void connect(const UnwindPlan &plan, const IRMapping &mapping);

private:
  Block *pad;
  /// What follows the landing pad, if the callee resumes.
  Block *handler = nullptr;
  SmallVector<Value> padOperands;
  std::unique_ptr<Block> placeholder = std::make_unique<Block>();
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_EXCEPTIONS_H
