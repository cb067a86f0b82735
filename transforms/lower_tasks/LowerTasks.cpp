#include "braid/transforms/lower_tasks/Passes.h"
#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BRAIDLOWERTASKSPASS
#include "braid/transforms/lower_tasks/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

/// No op is left that tells a handle from a pointer, so types change in place.
static void replaceHandleTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(convertHandle);
  auto retype = [&](ValueRange values) {
    for (Value value : values)
      value.setType(replacer.replace(value.getType()));
  };
  module.walk([&](Block *block) {
    retype(block->getArguments());
    for (Operation &op : *block) {
      retype(op.getResults());
      if (auto function = dyn_cast<func::FuncOp>(op))
        function.setType(replacer.replace(function.getFunctionType()));
    }
  });
}

namespace {

struct LowerTasksPass : braid::impl::BraidLowerTasksPassBase<LowerTasksPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<async::AsyncDialect, cf::ControlFlowDialect,
                    func::FuncDialect, LLVM::LLVMDialect, ub::UBDialect>();
    createSCFToControlFlowPass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    WalkResult walk = getOperation().walk(
        [&](ModuleOp module) { return WalkResult(lower(module)); });
    if (walk.wasInterrupted())
      return signalPassFailure();
    replaceHandleTypes(getOperation());
  }

  LogicalResult lower(ModuleOp module) {
    TaskLowering lowering(module);
    if (failed(outlineTasks(lowering)) || failed(lowering.runtime.getStatus()))
      return failure();

    if (failed(flattenControlFlow(module)))
      return failure();
    // Definitions need not dominate uses there, which liveness relies on.
    IRRewriter rewriter(&getContext());
    for (auto function : module.getOps<FunctionOpInterface>())
      (void)eraseUnreachableBlocks(rewriter, function->getRegions());

    specializeCallees(lowering);
    for (auto function : module.getOps<FunctionOpInterface>())
      if (failed(lowerRuntimeOps(lowering, function)))
        return failure();
    return lowering.runtime.getStatus();
  }
};

} // namespace
