#ifndef BRAID_TRANSFORMS_INLINE_INLINEPOLICY_H
#define BRAID_TRANSFORMS_INLINE_INLINEPOLICY_H

#include "mlir/Interfaces/CallInterfaces.h"

#include <cstdint>
#include <functional>

namespace mlir::braid {

/// A call that the inliner is weighing.
struct InlineCandidate {
  CallOpInterface call;
  CallableOpInterface callee;
  /// The callee's size under the built-in cost model.
  uint64_t cost = 0;
  /// The number of loops around the call, within its function.
  unsigned loopDepth = 0;
  /// The number of constant operands that the callee uses.
  unsigned constantArguments = 0;
  /// Whether inlining would move the callee's body and erase the callee.
  bool isLastUse = false;
  /// The built-in cost model's answer.
  bool isRecommended = false;
};

/// Takes the cost model's place: returns whether to inline the candidate.
///
/// Legality, `no_inline`, `always_inline` and the limits on recursion, nesting
/// and growth hold whatever it returns. It may be asked about a call more than
/// once. The caller is partly rewritten at the time, so a policy must change no
/// IR and should read only the call, its ancestors and the callee.
using InlinePolicy = std::function<bool(const InlineCandidate &)>;

} // namespace mlir::braid

#endif // BRAID_TRANSFORMS_INLINE_INLINEPOLICY_H
