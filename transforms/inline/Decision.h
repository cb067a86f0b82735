#ifndef BRAID_TRANSFORMS_INLINE_DECISION_H
#define BRAID_TRANSFORMS_INLINE_DECISION_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace mlir::braid::inlining {

enum class Reason : uint8_t {
  // Reasons to inline.
  Forced,
  LastUse,
  Small,
  Favoured,
  Shrinks,
  GoalIsAll,
  PolicyAccepted,
  // Reasons not to try.
  UnknownCallee,
  NoBody,
  CallIsNoInline,
  CalleeIsNoInline,
  Recursive,
  OverThreshold,
  TooCostly,
  Grows,
  ColdCall,

  PolicyDeclined,
  TooDeep,
  OverBudget,
  OutOfIterations,
  // Reasons why it would be wrong.
  Replaceable,
  TargetFeatures,
  DialectRefusesCall,
  DialectRefusesRegion,
  DialectRefusesOp,
  CallTransfersControl,
  UsesOwnResult,
  SignatureMismatch,
  OutOfScope,
  UnknownTerminator,
  ExitInNestedRegion,
  OtherPersonality,
  CannotUnwind,
  ArgumentPassing,
  RequiredTailCall,
  StackTooLarge,
  StackNotReleased,
  AffineRules,
  AssertInTask,
  AwaitInTaskLoop,
};

/// A reason, and the op to blame if it names one.
struct Verdict {
  Verdict(Reason reason) : reason(reason) {}
  Verdict(Reason reason, Operation *culprit)
      : reason(reason), culprit(culprit->getName()) {}

  bool inlines() const { return reason <= Reason::PolicyAccepted; }

  Reason reason;
  std::optional<OperationName> culprit;
};

/// Why a call cannot be inlined, if anything stands in the way.
using Obstacle = std::optional<Verdict>;

/// An argument whose pointee the callee must get a copy of.
struct ByValueArgument {
  unsigned position;
  Type type;
  uint64_t bytes;
  unsigned alignment;
};

/// How the callee's stack memory is kept from piling up in the caller.
struct StackPlan {
  /// The region whose entry block takes fixed-size slots, if there is one.
  Region *frame = nullptr;
  /// The callee's allocations that move there.
  SmallVector<Operation *, 0> hoisted;
  SmallVector<ByValueArgument, 0> copies;
  /// What those add to the frame.
  uint64_t bytes = 0;
  /// Whether the slots get lifetime markers.
  bool marksLives = false;
  /// Whether other allocations remain, to be released after the body.
  bool restoresStack = false;
  /// Those of them that have a fixed size, but no frame to go to.
  SmallVector<Operation *, 0> bracketed;
  /// An upper estimate of the ops that the LLVM dialect adds for allocations.
  int64_t hookOps = 0;
  /// The callee's tail calls, which promise not to touch its frame, and would
  /// now be promising that of the caller's.
  SmallVector<Operation *, 0> tailCalls;
};

/// The callee's ops that must lead to the landing pad of an invoke.
struct UnwindPlan {
  SmallVector<Operation *, 0> calls, pads, resumes;
};

/// How the callee's body is to be fitted in at the call.
struct Placement {
  /// Whether the body is one block whose ops simply replace the call.
  bool isFlat = false;
  /// Whether its blocks need an `scf.execute_region` around them.
  bool needsWrapper = false;
  /// If not flat, the callee's terminators that its dialect rewrites.
  SmallVector<Operation *, 0> exits;
  /// The callee's ops whose operands may stop being valid affine dimensions
  /// and symbols, outer ones first.
  SmallVector<Operation *, 0> affineOps;
  StackPlan stack;
  UnwindPlan unwinding;
  /// An upper estimate of the ops that all of this adds to the body.
  int64_t extraOps = 0;
};

/// Whether a call is worth inlining.
struct Appraisal {
  Verdict verdict = Reason::UnknownCallee;
  /// What a copy of the callee adds at this call.
  uint64_t cost = 0;
  /// The cost up to which a copy is worth making at this call.
  uint64_t allowance = 0;
  /// Whether the body is moved rather than copied.
  bool movesBody = false;
  /// The ops that the caller gains.
  int64_t growth = 0;
};

struct Decision : Appraisal {
  Placement placement;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_DECISION_H
