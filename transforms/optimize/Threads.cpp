#include "Costs.h"
#include "Steps.h"
#include "braid/transforms/kernels/Schedule.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

/// Whether threads can run `op` at once, in any order. Output, calls, atomic
/// updates and assertions would show that order.
static bool isSilent(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op) ||
      op->getName().getStringRef() == "vector.print")
    return false;
  return llvm::is_contained({"affine", "arith", "complex", "index", "linalg",
                             "math", "memref", "scf", "tensor", "ub", "vector"},
                            dialect) ||
         op->getName().getStringRef() == "bufferization.alloc_tensor";
}

/// How often `op` runs its regions.
static double guessTrips(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return guessProduct(structured.getStaticLoopRanges());
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return 1;
  auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds(),
       steps = loop.getLoopSteps();
  if (!lowers || !uppers || !steps)
    return guessProduct(ShapedType::kDynamic);
  double trips = 1;
  for (auto [from, to, by] : llvm::zip_equal(*lowers, *uppers, *steps)) {
    auto lower = getConstantIntValue(from), upper = getConstantIntValue(to),
         step = getConstantIntValue(by);
    trips *= lower && upper && step > 0
                 ? std::max(0.0, static_cast<double>(*upper) -
                                     static_cast<double>(*lower)) /
                       static_cast<double>(step.value_or(1))
                 : guessProduct(ShapedType::kDynamic);
  }
  return trips;
}

/// The cost of running the regions of `op` once.
static double guessBodyCost(Operation *op, bool fastMath) {
  int64_t lanes = op->hasAttr(kernels::scheduleName) ? 8 : 1;
  double cost = 1;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      cost += inner.getNumRegions()
                  ? guessTrips(&inner) * guessBodyCost(&inner, fastMath)
                  : getCost(&inner, lanes, fastMath);
  return cost / static_cast<double>(lanes);
}

void optimize::markParallelLoops(Operation *function,
                                 const OptimizePassOptions &options) {
  function->walk<WalkOrder::PreOrder>([&](Operation *loop) {
    if (!isa<scf::ForallOp, scf::ParallelOp>(loop))
      return WalkResult::advance();
    StringRef obstacle;
    if (isa<scf::ParallelOp>(loop) && loop->getNumResults() != 0)
      obstacle = "it has a reduction";
    else if (auto forall = dyn_cast<scf::ForallOp>(loop);
             forall && forall.getMapping() && !forall.getMappingAttr().empty())
      obstacle = "it is mapped to a device";
    else if (loop->walk([](Operation *op) {
                   return WalkResult(success(isSilent(op)));
                 })
                 .wasInterrupted())
      obstacle = "the order of its iterations would show";
    if (options.remarks)
      emitRemark(loop->getLoc())
          << (obstacle.empty() ? "runs on threads" : "stays on one thread: ")
          << obstacle;
    if (!obstacle.empty())
      return WalkResult::advance();
    double cycles =
        guessBodyCost(loop, options.fastMath) / instructionsPerCycle;
    loop->setDiscardableAttr(kernels::cyclesName,
                             Builder(loop).getF64FloatAttr(cycles));
    // Loops inside it would only share the same threads.
    return WalkResult::skip();
  });
}
