#include "braid/transforms/to_llvm/FloatTypes.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

/// Whether `op` takes its operands or results as numbers, and not as bits.
static bool computes(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "arith")
    return !isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp>(op);
  if (dialect == "complex")
    return !llvm::is_contained({"bitcast", "constant", "create", "im", "re"},
                               op->getName().stripDialect());
  if (auto atomic = dyn_cast<memref::AtomicRMWOp>(op))
    return atomic.getKind() != arith::AtomicRMWKind::assign;
  return dialect == "math" ||
         isa<linalg::SoftmaxOp, vector::ContractionOp, vector::FMAOp,
             vector::MultiDimReductionOp, vector::OuterProductOp,
             vector::PrintOp, vector::ReductionOp, vector::ScanOp>(op);
}

namespace {
class FloatChecker {
public:
  explicit FloatChecker(MLIRContext *context) : converter(context) {}

  bool isStorable(Type type) const { return !!converter.convertType(type); }

  /// Returns a float type that keeps `op` from being lowered, or null.
  Type findObstacle(Operation *op);

  /// Returns the ops that have an obstacle, in order.
  SmallVector<Operation *> findOps(ModuleOp module);

private:
  LLVMTypeConverter converter;
  /// The float types within each type that LLVM lacks.
  DenseMap<Type, SmallVector<Type, 0>> lacking;
};
} // namespace

Type FloatChecker::findObstacle(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    types.push_back(function.getFunctionType());
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    types.push_back(global.getType());

  for (Type type : types) {
    auto [entry, isNew] = lacking.try_emplace(type);
    SmallVector<Type, 0> &parts = entry->second;
    if (isNew)
      type.walk([&](FloatType part) {
        if (!LLVM::isCompatibleFloatingPointType(part))
          parts.push_back(part);
      });
    for (Type part : parts)
      if (computes(op) || !isStorable(part))
        return part;
  }
  return {};
}

SmallVector<Operation *> FloatChecker::findOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    // A device may have these types.
    if (op->getName().getStringRef() == "gpu.module")
      return WalkResult::skip();
    if (findObstacle(op))
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

LogicalResult braid::checkFloatTypes(ModuleOp module) {
  FloatChecker checker(module.getContext());
  SmallVector<Operation *> ops = checker.findOps(module);
  if (ops.empty())
    return success();

  // Folding is exact for every float type.
  llvm::erase_if(ops, [](Operation *op) { return op->getNumRegions() != 0; });
  (void)applyOpPatternsGreedily(ops, FrozenRewritePatternSet(),
                                GreedyRewriteConfig().setStrictness(
                                    GreedyRewriteStrictness::ExistingOps));
  ops = checker.findOps(module);
  if (ops.empty())
    return success();

  Type type = checker.findObstacle(ops.front());
  // The body of a named linalg op has no location of its own.
  Operation *op = ops.front();
  while (isa<UnknownLoc>(op->getLoc()) && op->getParentOp() != module)
    op = op->getParentOp();
  if (!checker.isStorable(type))
    return op->emitOpError()
           << "uses " << type << ", a type that has no lowering to LLVM";
  return op->emitOpError()
         << "computes with " << type
         << ", a type that has no lowering to LLVM; its values can only be "
            "moved, selected and bitcast";
}
