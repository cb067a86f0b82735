#include "braid/transforms/arrays/Passes.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/kernels/Lowering.h"
#include "braid/transforms/lower_tasks/Passes.h"
#include "braid/transforms/support/Subprograms.h"
#include "braid/transforms/to_llvm/Allocations.h"
#include "braid/transforms/to_llvm/BufferOps.h"
#include "braid/transforms/to_llvm/FloatTypes.h"
#include "braid/transforms/to_llvm/LibraryNames.h"
#include "braid/transforms/to_llvm/Passes.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::braid {
#define GEN_PASS_DEF_TOLLVMPASS
#include "braid/transforms/to_llvm/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

namespace {
/// Lets a step be timed, printed and verified as passes are.
class StepPass : public PassWrapper<StepPass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StepPass)

  using Step = LogicalResult (*)(ModuleOp);
  StepPass(StringRef name, Step step) : name(name), step(step) {}

  StringRef getName() const override { return name; }

  void getDependentDialects(DialectRegistry &registry) const override {
    getStepDialects(registry);
  }

  void runOnOperation() override {
    if (failed(step(getOperation())))
      signalPassFailure();
  }

private:
  StringRef name;
  Step step;
};
} // namespace

/// Each pass may emit ops that only a later one lowers. Until views and vectors
/// are gone, no pass may fold them: see Steps.h.
static void buildToLLVMPipeline(OpPassManager &passes,
                                const ToLLVMPassOptions &options) {
  auto addStep = [&](StringRef name, StepPass::Step step) {
    passes.addPass(std::make_unique<StepPass>(name, step));
  };
  passes.addPass(createLowerGpuTokensPass({options.barePointers}));
  passes.addPass(createLowerIOPass());
  passes.addPass(createConvertFromBraidPass());

  addStep("BraidExpandOps", expandOps);
  if (options.checkAllocations)
    passes.addPass(createCheckAllocationsPass());
  addStep("BraidCastMemorySpaces", castMemorySpaces);
  addStep("BraidLowerViews", lowerViews);
  passes.addPass(createLowerBufferOpsPass());
  addStep("BraidExpandComplex", expandComplex);
  addStep("BraidLowerKernels", lowerKernels);
  addStep("BraidLowerLinalg", lowerLinalg);
  addStep("BraidLowerParallelLoops", lowerParallelLoops);

  // LLVM's intrinsics where there are any, and libm for the rest.
  passes.addPass(createConvertMathToFuncs());
  addStep("BraidLowerMath", lowerMath);
  passes.addPass(createConvertMathToLibmPass());
  addStep("BraidLowerVectors", lowerVectors);

  addStep("BraidNarrowSwitches", narrowSwitches);
  passes.addPass(createBraidLowerTasksPass());
  // No region is left by now, so no descriptor is allocated in a loop.
  passes.addPass(createLowerArraysPass());
  passes.addPass(createConvertComplexToLLVMPass());
  // In this order, buffers find a `malloc` or `free` that the program declares.
  passes.addPass(createConvertFuncToLLVMPass());
  passes.addPass(createFinalizeMemRefToLLVMConversionPass());
  passes.addPass(createConvertIndexToLLVMPass());
  passes.addPass(createArithToLLVMConversionPass());
  passes.addPass(createConvertControlFlowToLLVMPass());
  passes.addPass(createUBToLLVMConversionPass());
  passes.addPass(createReconcileUnrealizedCastsPass());
  addStep("BraidKeepNegativeZeros", keepNegativeZeros);
  passes.addPass(createBraidTaskCoroutinesPass());
}

/// Reports the first tensor, which no later error would explain as well.
static LogicalResult checkNoTensors(ModuleOp module) {
  auto check = [](ValueRange values) {
    for (Value value : values)
      if (isa<TensorType>(value.getType()))
        return WalkResult(emitError(value.getLoc())
                          << "cannot lower a value of type " << value.getType()
                          << " to LLVM; run --braid-pipeline first");
    return WalkResult::advance();
  };
  WalkResult walk = module.walk([&](Block *block) {
    if (check(block->getArguments()).wasInterrupted())
      return WalkResult::interrupt();
    for (Operation &op : *block)
      if (check(op.getResults()).wasInterrupted())
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

/// Reports one op that is left. A cast is usually left because another op is.
static LogicalResult checkAllLowered(ModuleOp module) {
  Operation *left = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ModuleOp>(op) ||
        isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
      return WalkResult::advance();
    // The translation to LLVM IR takes these as they are.
    if (llvm::is_contained({"gpu.binary", "gpu.launch_func", "gpu.module"},
                           op->getName().getStringRef()))
      return WalkResult::skip();
    if (isa<UnrealizedConversionCastOp>(op)) {
      left = left ? left : op;
      return WalkResult::advance();
    }
    left = op;
    return WalkResult::interrupt();
  });
  if (!left)
    return success();
  return left->emitOpError("has no lowering to LLVM in --braid-to-llvm; lower "
                           "it with another pass first");
}

namespace {

struct ToLLVMPass : braid::impl::ToLLVMPassBase<ToLLVMPass> {
  using Base::Base;

  OpPassManager getPasses() const {
    OpPassManager passes(ModuleOp::getOperationName());
    buildToLLVMPipeline(passes, {checkAllocations, barePointers});
    return passes;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    getPasses().getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OpPassManager passes = getPasses();
    if (failed(checkNoTensors(module)) || failed(checkFloatTypes(module)) ||
        failed(vacateLibraryNames(module)) ||
        failed(runPipeline(passes, module)) || failed(checkAllLowered(module)))
      return signalPassFailure();
    separateSubprograms(module);
  }
};

} // namespace
