#include "Costs.h"
#include "Elements.h"
#include "Steps.h"
#include "braid/transforms/kernels/Kernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

static constexpr double minIterations = 1 << 16, minInnerIterations = 64;

/// Makes the outermost loop of a reduction to one value parallel, and combines
/// its results afterwards. That gives threads something to share. It is done
/// with or without them, so that a sum is the same for any number.
static void splitReduction(linalg::LinalgOp named, bool fastMath) {
  std::optional<Kernel> kernel = Kernel::analyze(named);
  if (!kernel || named->getNumResults() != 1 || named.hasDynamicShape() ||
      kernel->reductions != kernel->getAllLoops() ||
      optimize::guessProduct(kernel->extents) < minIterations ||
      optimize::guessProduct(ArrayRef(kernel->extents).drop_front()) <
          minInnerIterations)
    return;
  SmallVector<Operation *> combiners = kernel->getCombiners(fastMath);
  if (combiners.empty())
    return;

  OpBuilder builder(named);
  Location loc = named.getLoc();
  auto op = linalg::GenericOp::create(builder, loc, named->getResultTypes(),
                                      named.getDpsInputs(), named.getDpsInits(),
                                      named.getIndexingMapsArray(),
                                      named.getIteratorTypesArray());
  op.getRegion().takeBody(named->getRegion(0));
  optimize::copyAttributes(named, op);
  named->replaceAllUsesWith(op);
  named->erase();
  builder.setInsertionPoint(op);
  Operation *combiner = combiners.front();
  OpOperand &output = *op.getDpsInitOperand(0);
  Value init = output.get(), result = op.getResult(0);
  Value identity =
      arith::ConstantOp::create(builder, loc, getIdentity(combiner));
  Value empty = tensor::EmptyOp::create(builder, loc, kernel->extents.front(),
                                        identity.getType());
  output.set(linalg::FillOp::create(builder, loc, identity, empty).result());
  result.setType(empty.getType());

  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap toOne =
      AffineMap::get(1, 0, maps.back().getResults(), builder.getContext());
  maps.back() =
      AffineMap::get(op.getNumLoops(), 0, builder.getAffineDimExpr(0));
  op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
  SmallVector<Attribute> kinds(op.getIteratorTypes().getValue());
  kinds.front() =
      builder.getAttr<linalg::IteratorTypeAttr>(utils::IteratorType::parallel);
  op.setIteratorTypesAttr(builder.getArrayAttr(kinds));

  builder.setInsertionPoint(combiner);
  Value own = reassociate(builder, combiner, combiner->getOperand(0),
                          combiner->getOperand(1));
  combiner->getResult(0).replaceAllUsesWith(own);
  builder.setInsertionPointAfter(op);
  auto total = linalg::GenericOp::create(
      builder, loc, init.getType(), result, init,
      {builder.getDimIdentityMap(), toOne}, utils::IteratorType::reduction,
      [&](OpBuilder &body, Location, ValueRange terms) {
        linalg::YieldOp::create(
            body, loc, reassociate(body, combiner, terms[1], terms[0]));
      });
  result.replaceAllUsesExcept(total.getResult(0), total);
  combiner->erase();
}

/// The bufferizer would do this too, but with fills that have no schedule.
static void fillForEachUser(linalg::FillOp fill) {
  if (!fill.output().getDefiningOp<tensor::EmptyOp>())
    return;
  for (OpOperand &use : llvm::make_early_inc_range(fill->getUses()))
    if (auto user = dyn_cast<linalg::LinalgOp>(use.getOwner());
        user && user.isDpsInit(&use))
      use.set(OpBuilder(user).clone(*fill)->getResult(0));
  if (fill->use_empty())
    fill.erase();
}

void optimize::prepareReductions(Operation *function,
                                 const OptimizePassOptions &options) {
  SmallVector<linalg::LinalgOp> ops;
  function->walk([&](linalg::LinalgOp op) {
    if (op.hasPureTensorSemantics())
      ops.push_back(op);
  });
  for (linalg::LinalgOp op : ops) {
    if (auto fill = dyn_cast<linalg::FillOp>(op.getOperation()))
      fillForEachUser(fill);
    else
      splitReduction(op, options.fastMath);
  }
}
