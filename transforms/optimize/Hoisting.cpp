#include "Elements.h"
#include "Steps.h"
#include "braid/transforms/kernels/Kernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

static bool isStatic(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || shaped.hasStaticShape();
}

/// Whether `op` may also run where the loop does not. Upstream says so even of
/// a `tensor.extract` that may be out of bounds.
static bool isHarmless(Operation *op) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return extract.getIndices().empty();
  if (!llvm::all_of(op->getOperandTypes(), isStatic) ||
      !llvm::all_of(op->getResultTypes(), isStatic))
    return false;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return hasMovableBody(structured) &&
           llvm::all_of(structured.getBlock()->without_terminator(),
                        [](Operation &inner) {
                          return isa<linalg::IndexOp>(inner) ||
                                 isHarmless(&inner);
                        });
  if (isTensorView(op) || isa<tensor::PadOp>(op))
    return isComputableByElement(op);
  return isa_and_present<arith::ArithDialect, complex::ComplexDialect,
                         math::MathDialect>(op->getDialect()) &&
         isPure(op) && !kernels::mayTrap(op) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
}

/// Whether the loop would need no copy of `value` if it came from outside.
static bool isOnlyRead(Value value) {
  if (!isa<TensorType>(value.getType()))
    return true;
  return llvm::all_of(value.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto structured = dyn_cast<linalg::LinalgOp>(user))
      return structured.isDpsInput(&use) || isOverwritten(structured, use);
    return isa<tensor::DimOp, tensor::ExtractOp>(user) ||
           (isTensorView(user) && isOnlyRead(user->getResult(0)));
  });
}

static void hoistFrom(LoopLikeOpInterface loop, bool remarks) {
  // An empty or filled destination stays for its other users, and is cloned.
  auto isInvariant = [&](Value value, Region *) {
    if (auto fill = value.getDefiningOp<linalg::FillOp>();
        fill && loop.isDefinedOutsideOfLoop(fill.value()))
      value = fill.output();
    auto empty = value.getDefiningOp<tensor::EmptyOp>();
    return (empty && empty.getDynamicSizes().empty()) ||
           loop.isDefinedOutsideOfLoop(value);
  };
  auto shouldMove = [](Operation *op, Region *) {
    return !isa<linalg::FillOp>(op) && isHarmless(op) &&
           llvm::all_of(op->getResults(), isOnlyRead);
  };
  auto move = [&](Operation *op, Region *) {
    if (remarks && isa<linalg::LinalgOp>(op))
      emitRemark(op->getLoc(), "hoisted out of a loop that does not change it");
    op->moveBefore(loop);
    SmallVector<Operation *> pending = {op};
    while (!pending.empty()) {
      OpBuilder builder(pending.pop_back_val());
      builder.getInsertionPoint()->walk([&](Operation *user) {
        for (OpOperand &operand : user->getOpOperands()) {
          if (loop.isDefinedOutsideOfLoop(operand.get()))
            continue;
          pending.push_back(builder.clone(*operand.get().getDefiningOp()));
          operand.set(pending.back()->getResult(0));
        }
      });
    }
  };
  moveLoopInvariantCode(loop.getLoopRegions(), isInvariant, shouldMove, move);
}

void optimize::hoist(Operation *function, const OptimizePassOptions &options) {
  DenseSet<Operation *> hidden = findHiddenUpdates(function);
  function->walk([&](LoopLikeOpInterface loop) {
    if (!loop->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
        !hidden.contains(loop))
      hoistFrom(loop, options.remarks);
  });
}
