#include "braid/compat/AffinePasses.h"
#include "braid/transforms/arrays/Passes.h"
#include "braid/transforms/convert/Passes.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/lower_tasks/LowerTasks.h"
#include "braid/transforms/to_llvm/Allocations.h"
#include "braid/transforms/to_llvm/BufferOps.h"
#include "braid/transforms/to_llvm/FloatTypes.h"
#include "braid/transforms/to_llvm/LibraryNames.h"
#include "braid/transforms/to_llvm/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::braid {
#define GEN_PASS_DEF_TOLLVMPASS
#include "braid/transforms/to_llvm/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

/// Each pass may emit ops that only a later one lowers.
static void buildToLLVMPipeline(OpPassManager &passes, bool checkAllocations) {
  passes.addPass(createLowerGpuTokensPass());
  passes.addPass(createLowerIOPass());
  passes.addPass(createConvertFromBraidPass());

  passes.addPass(createConvertBufferizationToMemRefPass());
  passes.addPass(memref::createExpandReallocPass());
  if (checkAllocations)
    passes.addPass(createCheckAllocationsPass());
  passes.addPass(memref::createExpandOpsPass());
  passes.addPass(createLowerBufferOpsPass());
  passes.addPass(createConvertLinalgToLoopsPass());
  passes.addPass(createConvertComplexToStandardPass());
  passes.addPass(createConvertMathToFuncs());
  passes.addNestedPass<func::FuncOp>(
      vector::createLowerVectorMultiReductionPass());
  passes.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  // Left as loops, transfers would grow the stack of any loop around them.
  passes.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
  passes.addPass(createWidenFloatAccessesPass());
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(affine::createAffineExpandIndexOpsPass());
  passes.addPass(createLowerAffinePass());

  // LLVM's intrinsics where there are any, and libm for the rest.
  ConvertMathToLLVMPassOptions math;
  math.approximateLog1p = false;
  passes.addPass(createConvertMathToLLVMPass(math));
  passes.addPass(createConvertMathToLibmPass());
  passes.addPass(createConvertVectorToLLVMPass());

  passes.addPass(createLowerTasksPass());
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
  passes.addPass(createTaskCoroutinesPass());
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
    buildToLLVMPipeline(passes, checkAllocations);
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
      signalPassFailure();
  }
};

} // namespace
