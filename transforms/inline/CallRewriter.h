#ifndef BRAID_TRANSFORMS_INLINE_CALLREWRITER_H
#define BRAID_TRANSFORMS_INLINE_CALLREWRITER_H

#include "braid/transforms/inline/AffineRules.h"
#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/CallSiteLocations.h"
#include "braid/transforms/inline/Decision.h"
#include "mlir/Transforms/InliningUtils.h"

namespace mlir::braid::inlining {

/// An inlined call whose results are still to be replaced.
struct OpenCall {
  Operation *call = nullptr;
  /// The return of a flat body, left in the middle of the caller's block.
  Operation *terminator = nullptr;
  /// Whether the body's returns have bypassed the rest of the call's block.
  bool isBypassed = false;
};

/// Carries out decisions, in time that depends on the callee's size and not on
/// the caller's.
class CallRewriter {
public:
  /// `isCanonicalizedNext` promises that the canonicalizer will be run on each
  /// isolated function that is inlined into.
  CallRewriter(const InlinerInterface &hooks, bool isCanonicalizedNext)
      : hooks(hooks), isCanonicalizedNext(isCanonicalizedNext) {}

  /// Puts `callee`'s body before `call`, and shows its blocks to `inspect`.
  /// The IR is not valid until the result has been given to `close`.
  OpenCall open(CallOpInterface call, CallableOpInterface callee,
                const Decision &decision,
                function_ref<void(BlockRange)> inspect);

  /// Replaces the call's results and erases it. Closing the calls within a body
  /// before the call that brought it in moves each use just once.
  void close(OpenCall open);

private:
  class Step;

  const InlinerInterface &hooks;
  bool isCanonicalizedNext;
  CallSiteLocations locations;
  AffineRepair affineRepair;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_CALLREWRITER_H
