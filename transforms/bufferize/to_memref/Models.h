#ifndef BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_MODELS_H
#define BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_MODELS_H

#include "Constants.h"
#include "Values.h"

namespace mlir::braid::bufferize {

/// Lets ops rewrite themselves through `BufferizableOpInterface`.
class ModelRewriter : RewriterBase::Listener {
public:
  ModelRewriter(MLIRContext *context, ValueConverter &values,
                const BufferizeOptions &options)
      : values(values), options(options), rewriter(context, this),
        constants(values.state.getSymbolTables(),
                  values.options.bufferAlignment) {}

  /// The operands and the regions of `root` must have been converted.
  void rewrite(Operation *root);

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override;
  void notifyOperationErased(Operation *op) override { erased.insert(op); }

  void meetLayouts(Operation *op);
  bool rewriteDirectly(Operation *op);
  LogicalResult rewriteByModel(Operation *op);
  void takeAllocatedResults(Block *block);
  void takeAllocation(Value buffer);

  ValueConverter &values;
  const BufferizeOptions &options;
  IRRewriter rewriter;
  Constants constants;
  /// What the op that is rewriting itself has made and erased.
  SmallVector<Operation *> created;
  DenseSet<Operation *> erased;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_TO_MEMREF_MODELS_H
