#include "Scalars.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::braid;

static bool hasOneElement(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape() && type.getNumElements() == 1;
}

/// The element of `tensor`, if the op that makes it has that as an operand.
static Value findElement(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  while (isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return hasOneElement(tensor) &&
                 isa_and_present<tensor::FromElementsOp, tensor::InsertOp,
                                 tensor::SplatOp>(op)
             ? op->getOperand(0)
             : Value();
}

/// Runs the body of an op without loops where the op stands.
static void inlineBody(linalg::LinalgOp op) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  IRMapping names;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    BlockArgument argument = op.getMatchingBlockArgument(operand);
    Value value = operand->get();
    if (Value element = findElement(value))
      value = element;
    else if (isa<TensorType>(value.getType()) && !argument.use_empty())
      value = tensor::ExtractOp::create(builder, loc, value, ValueRange());
    names.map(argument, value);
  }
  for (Operation &nested : op.getBlock()->without_terminator())
    builder.clone(nested, names);
  for (auto [result, element] : llvm::zip_equal(
           op->getResults(), op.getBlock()->getTerminator()->getOperands()))
    result.replaceAllUsesWith(tensor::FromElementsOp::create(
        builder, loc, result.getType(), names.lookupOrDefault(element)));
  op.erase();
}

static bool hasOnlyScalars(linalg::LinalgOp op) {
  return !op.getNumLoops() && op.hasPureTensorSemantics() &&
         llvm::all_of(op.getIndexingMapsArray(),
                      [](AffineMap map) { return !map.getNumResults(); });
}

void bufferize::scalarizeBody(Operation *root) {
  bool hasChanged = false;
  root->getRegion(0).walk([&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op);
        structured && hasOnlyScalars(structured)) {
      inlineBody(structured);
      hasChanged = true;
    } else if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
      if (Value element = findElement(extract.getTensor())) {
        extract.replaceAllUsesWith(element);
        extract.erase();
        hasChanged = true;
      }
    }
  });
  if (!hasChanged)
    return;
  root->getRegion(0).walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (op->getNumResults() == 1 && hasOneElement(op->getResult(0)) &&
            isOpTriviallyDead(op))
          op->erase();
      });
}
