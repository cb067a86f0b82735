// Upstream's pass lowers the ops of a block from the first on. Each splits the
// block and moves all that follows, which takes quadratic time and memory. This
// applies the same patterns from the last op on.

#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

static bool isStructured(Operation *op) {
  return isa<scf::ExecuteRegionOp, scf::ForOp, scf::ForallOp, scf::IfOp,
             scf::IndexSwitchOp, scf::ParallelOp, scf::WhileOp>(op);
}

namespace {
class Flattener : public PatternRewriter, RewriterBase::Listener {
public:
  Flattener(MLIRContext *context, const FrozenRewritePatternSet &patterns)
      : PatternRewriter(context), applicator(patterns) {
    setListener(this);
    applicator.applyDefaultCostModel();
  }

  LogicalResult flatten(Operation *op) {
    setInsertionPoint(op);
    if (failed(applicator.matchAndRewrite(op, *this)))
      return op->emitOpError("cannot be lowered to branches");
    for (Operation *old : erased)
      old->dropAllReferences();
    for (Operation *old : std::exchange(erased, {}))
      old->destroy();
    // A parallel loop first becomes other loops.
    for (Operation *loop : std::exchange(created, {}))
      if (failed(flatten(loop)))
        return failure();
    return success();
  }

private:
  /// As in a conversion, a pattern may still look at what it has erased.
  void eraseOp(Operation *op) override {
    op->remove();
    erased.push_back(op);
  }
  void notifyOperationInserted(Operation *op, InsertPoint previous) override {
    if (!previous.isSet() && isStructured(op))
      created.push_back(op);
  }

  PatternApplicator applicator;
  SmallVector<Operation *> created, erased;
};
} // namespace

LogicalResult braid::flattenControlFlow(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (isStructured(op))
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  Flattener flattener(module.getContext(), frozen);
  return success(llvm::all_of(
      ops, [&](Operation *op) { return succeeded(flattener.flatten(op)); }));
}
