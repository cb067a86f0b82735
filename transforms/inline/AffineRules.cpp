#include "braid/transforms/inline/AffineRules.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::braid::inlining {

using namespace affine;

/// The most ops that one node of an affine expression is lowered to.
static constexpr int64_t kOpsPerDivision = 10;
/// An op with an operand that takes longer to check is lowered.
static constexpr unsigned kMaxCheckSteps = 256;

namespace {
/// Affine expressions and the dimensions and symbols that they are applied to.
struct Application {
  Application(AffineMap map, ValueRange operands)
      : expressions(map.getResults()), numDims(map.getNumDims()),
        operands(operands) {}
  Application(IntegerSet set, ValueRange operands)
      : expressions(set.getConstraints()), numDims(set.getNumDims()),
        operands(operands) {}

  ArrayRef<AffineExpr> expressions;
  unsigned numDims;
  ValueRange operands;
};
} // namespace

/// Returns nothing if `op` is not one that can be lowered here.
static SmallVector<Application, 2> getApplications(Operation *op) {
  using Result = SmallVector<Application, 2>;
  return llvm::TypeSwitch<Operation *, Result>(op)
      .Case<AffineLoadOp, AffineStoreOp, AffinePrefetchOp>(
          [](auto access) -> Result {
            return {
                Application(access.getAffineMap(), access.getMapOperands())};
          })
      .Case<AffineApplyOp, AffineMinOp, AffineMaxOp>(
          [](auto compute) -> Result {
            return {Application(compute.getMap(), compute->getOperands())};
          })
      .Case([](AffineIfOp branch) -> Result {
        return {Application(branch.getIntegerSet(), branch.getOperands())};
      })
      .Case([](AffineForOp loop) -> Result {
        return {{loop.getLowerBoundMap(), loop.getLowerBoundOperands()},
                {loop.getUpperBoundMap(), loop.getUpperBoundOperands()}};
      })
      .Case([](AffineParallelOp loop) -> Result {
        if (loop.getNumResults())
          return {};
        return {{loop.getLowerBoundsMap(), loop.getLowerBoundsOperands()},
                {loop.getUpperBoundsMap(), loop.getUpperBoundsOperands()}};
      })
      .Default([](Operation *) { return Result(); });
}

bool isAffineOp(Operation *op) {
  return isa_and_present<AffineDialect>(op->getDialect());
}

Obstacle planAffineOp(Operation *op, Placement &placement) {
  // These take any index.
  if (isa<AffineLinearizeIndexOp, AffineDelinearizeIndexOp, AffineYieldOp>(op))
    return std::nullopt;

  SmallVector<Application, 2> applications = getApplications(op);
  bool canLower = !applications.empty();
  for (const Application &application : applications) {
    for (AffineExpr expression : application.expressions) {
      expression.walk([&](AffineExpr node) {
        bool divides =
            llvm::is_contained({AffineExprKind::Mod, AffineExprKind::FloorDiv,
                                AffineExprKind::CeilDiv},
                               node.getKind());
        placement.extraOps += divides ? kOpsPerDivision : 2;
        if (divides)
          if (auto divisor = dyn_cast<AffineConstantExpr>(
                  cast<AffineBinaryOpExpr>(node).getRHS()))
            canLower &= divisor.getValue() > 0;
      });
    }
  }
  if (!canLower)
    return Verdict(Reason::AffineRules, op);
  placement.affineOps.push_back(op);
  return std::nullopt;
}

/// Upstream checks an operand by following every path through the ops that
/// compute it, and so does its verifier. Returns whether `steps` suffice.
static bool isQuickToCheck(Value value, Region *scope, unsigned &steps) {
  if (!steps)
    return false;
  --steps;
  Operation *op = value.getDefiningOp();
  return !op || op->getParentRegion() == scope || !isPure(op) ||
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isQuickToCheck(operand, scope, steps);
         });
}

static bool followsRules(Operation *op) {
  Region *scope = getAffineScope(op);
  // These take any index, except a dimension in the place of a symbol.
  bool onlyComputes = isa<AffineApplyOp, AffineMinOp, AffineMaxOp>(op);
  for (const Application &application : getApplications(op)) {
    for (auto [position, operand] : llvm::enumerate(application.operands)) {
      if (unsigned steps = kMaxCheckSteps;
          !isQuickToCheck(operand, scope, steps))
        return false;
      bool isValid = position < application.numDims
                         ? onlyComputes || isValidDim(operand, scope)
                         : isValidSymbol(operand, scope) ||
                               (onlyComputes && !isValidDim(operand, scope));
      if (!isValid)
        return false;
    }
  }
  return true;
}

void AffineRepair::run(Operation *op) {
  if (followsRules(op))
    return;
  if (!lowerings) {
    RewritePatternSet patterns(op->getContext());
    populateAffineToStdConversionPatterns(patterns);
    lowerings.emplace(std::move(patterns));
  }

  // Only the lowering of `affine.parallel` sees to its own terminator.
  SmallVector<Operation *, 3> worklist = {op};
  if (!isa<AffineParallelOp>(op))
    for (Region &region : op->getRegions())
      if (!region.empty())
        worklist.push_back(region.front().getTerminator());

  PatternApplicator applicator(*lowerings);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(op->getContext());
  for (Operation *next : worklist) {
    [[maybe_unused]] LogicalResult lowered =
        applicator.matchAndRewrite(next, rewriter);
    assert(succeeded(lowered) && "planned for an op that cannot be lowered");
  }
}

} // namespace mlir::braid::inlining
