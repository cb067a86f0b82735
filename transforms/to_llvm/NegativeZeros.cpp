// The translation to LLVM IR takes an array of -0.0 for one of zero bytes.

#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

static bool isNegativeZeros(Attribute value, Type type) {
  auto splat = dyn_cast_if_present<SplatElementsAttr>(value);
  return splat && isa<LLVM::LLVMArrayType>(type) &&
         isa<FloatType>(splat.getElementType()) &&
         splat.getSplatValue<APFloat>().isNegZero();
}

static Value buildArray(OpBuilder &builder, Location loc, Type type,
                        SplatElementsAttr splat) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  if (!array)
    return LLVM::ConstantOp::create(
        builder, loc, type,
        isa<VectorType>(type) ? splat.resizeSplat(cast<VectorType>(type))
                              : splat.getSplatValue<Attribute>());
  Value element = buildArray(builder, loc, array.getElementType(), splat);
  Value result = LLVM::PoisonOp::create(builder, loc, type);
  for (int64_t position : llvm::seq<int64_t>(array.getNumElements()))
    result = LLVM::InsertValueOp::create(builder, loc, result, element,
                                         ArrayRef(position));
  return result;
}

LogicalResult braid::keepNegativeZeros(ModuleOp module) {
  module.walk([](Operation *op) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op);
        global && isNegativeZeros(global.getValueOrNull(), global.getType())) {
      // A global is only reached by its address, so integers serve as well.
      auto splat = cast<SplatElementsAttr>(global.getValueOrNull());
      Type bits = IntegerType::get(
          op->getContext(), splat.getElementType().getIntOrFloatBitWidth());
      global.setValueAttr(splat.bitcast(bits));
      global.setGlobalType(
          global.getType().replace([&](FloatType) { return bits; }));
    } else if (auto constant = dyn_cast<LLVM::ConstantOp>(op);
               constant &&
               isNegativeZeros(constant.getValue(), constant.getType())) {
      OpBuilder builder(op);
      constant.replaceAllUsesWith(
          buildArray(builder, op->getLoc(), constant.getType(),
                     cast<SplatElementsAttr>(constant.getValue())));
      op->erase();
    }
  });
  return success();
}
