#include "braid/transforms/to_llvm/Steps.h"

#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

void braid::getStepDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect, func::FuncDialect,
                  LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, ub::UBDialect, vector::VectorDialect>();
}

Value braid::createIndex(OpBuilder &builder, Location loc, int64_t value) {
  return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
}

LogicalResult braid::convertOps(ModuleOp module, RewritePatternSet patterns,
                                function_ref<bool(Operation *)> isSource) {
  // A conversion takes far longer than this walk, even with nothing to do.
  if (!module
           .walk(
               [&](Operation *op) { return WalkResult(failure(isSource(op))); })
           .wasInterrupted())
    return success();
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return isSource(op) ? std::nullopt : std::optional(true);
  });
  return applyPartialConversion(module, target, std::move(patterns));
}

void braid::hideOperands(Operation *op) {
  OpBuilder builder(op);
  if (isa<vector::MaskOp>(op->getParentOp()))
    builder.setInsertionPoint(op->getParentOp());
  for (OpOperand &operand : op->getOpOperands())
    operand.set(UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                                   operand.get().getType(),
                                                   operand.get())
                    .getResult(0));
}

LogicalResult braid::expandComplex(ModuleOp module) {
  RewritePatternSet expansions(module.getContext());
  populateComplexToStandardConversionPatterns(expansions);
  auto isSource = [](Operation *op) {
    return isa_and_present<complex::ComplexDialect>(op->getDialect()) &&
           !isa<complex::BitcastOp, complex::CreateOp, complex::ImOp,
                complex::ReOp>(op);
  };
  SmallVector<Operation *> casts;
  module.walk([&](Operation *op) {
    if (!isSource(op))
      return;
    hideOperands(op);
    for (Value operand : op->getOperands())
      casts.push_back(operand.getDefiningOp());
  });
  if (failed(convertOps(module, std::move(expansions), isSource)))
    return failure();
  for (Operation *cast : casts) {
    cast->replaceAllUsesWith(cast->getOperands());
    cast->erase();
  }
  return success();
}

LogicalResult braid::lowerMath(ModuleOp module) {
  RewritePatternSet intrinsics(module.getContext());
  LLVMTypeConverter converter(module.getContext());
  populateMathToLLVMConversionPatterns(converter, intrinsics,
                                       /*approximateLog1p=*/false);
  return convertOps(module, std::move(intrinsics), [](Operation *op) {
    return isa_and_present<math::MathDialect>(op->getDialect());
  });
}
