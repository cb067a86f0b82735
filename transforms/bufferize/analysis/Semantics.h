#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SEMANTICS_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SEMANTICS_H

#include "braid/transforms/bufferize/analysis/Functions.h"
#include "braid/transforms/support/ControlFlow.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace mlir::braid::bufferize {

/// What an op does with the buffer of a tensor operand.
struct Access {
  bool reads = false, writes = false;
  /// False if the op needs only the shape.
  bool touches = false;
  bool mustBeInPlace = false;
};

/// Answers for any op, mostly by asking its BufferizableOpInterface.
class Semantics {
public:
  explicit Semantics(Functions &functions)
      : functions(functions), options(functions.getModelOptions()),
        state(options) {}

  Access getAccess(OpOperand &operand) const;

  /// The results that are views or updates of `operand`, if it stays in place.
  bufferization::AliasingValueList getAliases(OpOperand &operand) const;

  /// Whether the op may write `written` while it reads the same elements
  /// through `read`.
  bool isElementwise(OpOperand &written, OpOperand &read) const;

  /// Whether the buffer that an op makes for `value` may be written.
  bool isWritable(Value value) const;

  Functions &functions;

private:
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state;
};

/// The control flow that this pass rewrites itself. A branch or loop of another
/// dialect that has its own way to bufferize is left to that.
std::optional<ControlFlow> matchGenericControlFlow(Operation *op);

/// The interface of an op that rewrites itself, or null.
bufferization::BufferizableOpInterface getModel(Operation *op);

/// The operand that `value` is an update of, if any.
OpOperand *getUpdatedOperand(Value value);

/// Whether tensors enter or leave the regions of `op` through it.
bool passesTensorsThroughRegions(Operation *op);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SEMANTICS_H
