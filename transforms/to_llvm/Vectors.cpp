#include "braid/compat/VectorToLLVM.h"
#include "braid/transforms/simplify/Canonicalizer.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::vector;
using simplify::Rewrites;

static void apply(ModuleOp module, const Rewrites &rewrites) {
  simplify::Canonicalizer(rewrites).run(module);
}

/// Applies the patterns of `populate` if the module has one of `Ops`.
template <typename... Ops>
static void lower(ModuleOp module,
                  function_ref<void(RewritePatternSet &)> populate) {
  if (!module
           .walk([](Operation *op) {
             return WalkResult(failure(isa<Ops...>(op)));
           })
           .wasInterrupted())
    return;
  RewritePatternSet patterns(module.getContext());
  populate(patterns);
  apply(module, Rewrites::forLowering(std::move(patterns)));
}

/// What is left after these has a counterpart in LLVM.
static RewritePatternSet getLastPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  // Loops of `linalg` ops and transfers compute their indices with these ops.
  populateAffineToStdConversionPatterns(patterns);
  populateVectorExpansions(patterns);
  populateVectorToVectorCanonicalizationPatterns(patterns);

  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);

  populateVectorGatherLoweringPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/true);

  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  return patterns;
}

static bool isVectorOp(Operation *op) {
  return isa_and_present<VectorDialect>(op->getDialect());
}

LogicalResult braid::lowerVectors(ModuleOp module) {
  lower<MaskOp, MultiDimReductionOp>(module, [](RewritePatternSet &patterns) {
    populateVectorExpansions(patterns);
    populateVectorMultiReductionLoweringPatterns(
        patterns, VectorMultiReductionLowering::InnerParallel);
    populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  });
  widenVectorAccesses(module);
  lower<TransferReadOp, TransferWriteOp>(module, [](RewritePatternSet &set) {
    populateMaskedTransferPatterns(set);
    populateVectorTransferPermutationMapLoweringPatterns(set);
  });
  lower<PrintOp, TransferReadOp, TransferWriteOp>(
      module, [](RewritePatternSet &patterns) {
        // Left as loops, transfers would grow the stack of a loop around them.
        populateVectorToSCFConversionPatterns(
            patterns, VectorTransferToSCFOptions().enableFullUnroll());
      });
  MLIRContext *context = module.getContext();
  Rewrites last = Rewrites::forLowering(getLastPatterns(context));
  apply(module, last);

  module.walk([&](Operation *op) {
    if (isVectorOp(op) && last.refusesFolder(op) &&
        !op->hasTrait<OpTrait::IsTerminator>())
      hideOperands(op);
  });
  LLVMTypeConverter converter(context);
  RewritePatternSet patterns(context);
  populateVectorTransferLoweringPatterns(patterns);
  compat::populateVectorToLLVM(converter, patterns);
  return convertOps(module, std::move(patterns), isVectorOp);
}
