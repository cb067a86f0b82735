#include "Steps.h"
#include "braid/transforms/simplify/Materializations.h"
#include "braid/transforms/simplify/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

namespace mlir::braid {
#define GEN_PASS_DEF_OPTIMIZEPASS
#include "braid/transforms/optimize/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

static unsigned getHostVectorBits() {
  auto features = llvm::sys::getHostCPUFeatures();
  if (features.lookup("avx512f"))
    return 512;
  return features.lookup("avx") ? 256 : 128;
}

namespace {
struct OptimizePass : braid::impl::OptimizePassBase<OptimizePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(optimize(getOperation())))
      signalPassFailure();
  }

  LogicalResult optimize(ModuleOp module) {
    OptimizePassOptions options = {
        fastMath, parallel, vectorBits ? vectorBits : getHostVectorBits(),
        remarks};
    if (!llvm::is_contained({128U, 256U, 512U}, options.vectorBits))
      return emitError(module.getLoc(),
                       "vector-bits must be 128, 256, 512 or 0, but is ")
             << options.vectorBits;

    OpPassManager prepare(ModuleOp::getOperationName());
    OpPassManager simplify(ModuleOp::getOperationName());
    prepare.addPass(createBraidElementwiseToLinalgPass());
    for (OpPassManager *passes : {&prepare, &simplify}) {
      passes->addPass(createBraidCanonicalizePass());
      passes->addPass(createBraidCSEPass());
    }
    if (failed(runPipeline(prepare, module)))
      return failure();

    DenseSet<Operation *> excluded =
        simplify::findMaterializingFunctions(module);
    auto run = [&](auto step) {
      for (auto function : module.getOps<FunctionOpInterface>())
        if (!excluded.contains(function))
          step(function, options);
    };
    run(scalarize);
    if (failed(runPipeline(simplify, module)))
      return failure();
    run(hoist);
    run(fuse);
    if (failed(runPipeline(simplify, module)))
      return failure();
    run(prepareReductions);
    run(schedule);
    if (parallel)
      run(markParallelLoops);
    return success();
  }
};
} // namespace
