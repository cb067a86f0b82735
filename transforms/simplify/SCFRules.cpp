#include "braid/transforms/simplify/Rules.h"

#include "braid/transforms/simplify/Shapes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::braid::simplify;

static std::optional<APInt> getConstant(OpFoldResult bound) {
  APInt value;
  bool found =
      isa<Value>(bound)
          ? matchPattern(cast<Value>(bound), m_ConstantInt(&value))
          : matchPattern(cast<Attribute>(bound), m_ConstantInt(&value));
  return found ? std::optional(value) : std::nullopt;
}

/// The trip count comes from a difference of bounds that may wrap around:
/// https://github.com/llvm/llvm-project/pull/179985
static bool hasExactTripCount(Operation *op) {
  auto loop = cast<LoopLikeOpInterface>(op);
  auto isExact = [](auto bounds) {
    auto [lower, upper] = bounds;
    if (auto value = dyn_cast<Value>(upper))
      if (auto sum = value.template getDefiningOp<arith::AddIOp>())
        return sum.hasNoSignedWrap() ||
               !llvm::is_contained(sum.getOperands(), dyn_cast<Value>(lower));
    bool wraps = false;
    if (auto from = getConstant(lower), to = getConstant(upper); from && to)
      (void)to->ssub_ov(*from, wraps);
    return !wraps;
  };
  using Bounds = SmallVector<OpFoldResult>;
  Bounds lower = loop.getLoopLowerBounds().value_or(Bounds());
  Bounds upper = loop.getLoopUpperBounds().value_or(Bounds());
  return llvm::all_of(llvm::zip_equal(lower, upper), isExact);
}

/// The n-th insertion is taken to be the only one into the n-th shared output.
static bool insertsInOrder(Operation *op) {
  auto forall = cast<scf::ForallOp>(op);
  return llvm::equal(forall.getTerminator().getDests(),
                     forall.getRegionIterArgs());
}

/// The sizes from before a cast may take an insertion out of bounds.
static bool insertionsFitKnownShapes(Operation *op) {
  auto forall = cast<scf::ForallOp>(op);
  if (!insertsInOrder(op))
    return false;
  for (auto [insert, output] :
       llvm::zip(forall.getTerminator()
                     .getRegion()
                     .getOps<tensor::ParallelInsertSliceOp>(),
                 forall.getOutputs()))
    if (!verifyInBoundsSlice(getKnownShape(output), insert.getStaticOffsets(),
                             insert.getStaticSizes(), insert.getStaticStrides())
             .isValid)
      return false;
  return true;
}

static bool canDropDimensions(Operation *op) {
  return hasExactTripCount(op) && insertsInOrder(op);
}

/// MLIR 22 takes an insertion of a shared output for one into it, and erases
/// it.
static bool insertsNoSharedOutput(Operation *op) {
  for (Value output : cast<scf::ForallOp>(op).getRegionIterArgs())
    for (Operation *user : output.getUsers())
      if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
          insert && insert.getSource() == output)
        return false;
  return true;
}

/// Each step of combining a long row of ifs would move all before it.
static bool isCheapToCombine(Operation *op) {
  auto isSmall = [](Operation *branch) {
    constexpr unsigned kMostOps = 32;
    return !branch || llvm::all_of(branch->getRegions(), [&](Region &region) {
      return llvm::hasNItemsOrLess(region.getOps(), kMostOps);
    });
  };
  return hasFewUsesOfCondition(op) ||
         (isSmall(op) && isSmall(op->getPrevNode()));
}

static LogicalResult decideByOuterIf(scf::IfOp op, PatternRewriter &rewriter) {
  Value condition = op.getCondition();
  if (hasFewUsesOfCondition(op) || matchPattern(condition, m_Constant()))
    return failure();
  for (Region *region = op->getParentRegion();
       region && region != condition.getParentRegion();
       region = region->getParentRegion()) {
    auto outer = dyn_cast<scf::IfOp>(region->getParentOp());
    if (!outer || outer.getCondition() != condition)
      continue;
    Value known = arith::ConstantOp::create(
        rewriter, op.getLoc(),
        rewriter.getBoolAttr(region == &outer.getThenRegion()));
    rewriter.modifyOpInPlace(op, [&] { op.getConditionMutable().set(known); });
    return success();
  }
  return failure();
}

void braid::simplify::populateNestedConditionPatterns(
    RewritePatternSet &patterns) {
  if (patterns.getContext()->getLoadedDialect<scf::SCFDialect>())
    patterns.add(decideByOuterIf);
}

// Left out:
// - ForOpTensorCastFolder gives a carried tensor the static shape of its init,
//   although the loop may change its size.
// - CombineNestedIfs branches on the inner condition where the outer one is
//   false, and there it may be poison.
// - DimOfForallOp does nothing that DimOfDestStyleOp does not.
// - WhileMoveIfDown mixes up a result that scf.condition passes on twice:
//   https://github.com/llvm/llvm-project/issues/219456
ArrayRef<Rule> braid::simplify::getSCFRules() {
  static constexpr Rule rules[] = {
      {"scf.execute_region", "MultiBlockExecuteInliner"},
      {"scf.execute_region", "SingleBlockExecuteInliner"},
      {"scf.for", "ForOpIterArgsFolder"},
      {"scf.for", "SimplifyTrivialLoops", hasExactTripCount},
      {"scf.forall", "FoldTensorCastOfOutputIntoForallOp",
       insertionsFitKnownShapes},
      {"scf.forall", "ForallOpControlOperandsFolder"},
      {"scf.forall", "ForallOpIterArgsFolder", insertsNoSharedOutput},
      {"scf.forall", "ForallOpReplaceConstantInductionVar"},
      {"scf.forall", "ForallOpSingleOrZeroIterationDimsFolder",
       canDropDimensions},
      {"scf.if", "CombineIfs", isCheapToCombine},
      {"scf.if", "ConditionPropagation", hasFewUsesOfCondition},
      {"scf.if", "ConvertTrivialIfToSelect"},
      {"scf.if", "RemoveEmptyElseBranch"},
      {"scf.if", "RemoveStaticCondition"},
      {"scf.if", "RemoveUnusedResults"},
      {"scf.if", "ReplaceIfYieldWithConditionOrValue"},
      {"scf.if", folder},
      {"scf.index_switch", "FoldConstantCase"},
      {"scf.parallel", "MergeNestedParallelLoops"},
      {"scf.parallel", "ParallelOpSingleOrZeroIterationDimsFolder",
       hasExactTripCount},
      {"scf.while", "RemoveLoopInvariantArgsFromBeforeBlock"},
      {"scf.while", "RemoveLoopInvariantValueYielded"},
      {"scf.while", "WhileCmpCond"},
      {"scf.while", "WhileConditionTruth"},
      {"scf.while", "WhileOpAlignBeforeArgs"},
      {"scf.while", "WhileRemoveDuplicatedResults"},
      {"scf.while", "WhileRemoveUnusedArgs"},
      {"scf.while", "WhileUnusedResult"},

      // From MLIR 22, in place of those above that remove results and
      // arguments. They too ask a loop how often it runs.
      {"scf.for", "MakeRegionBranchOpSuccessorInputsDead", hasExactTripCount},
      {"scf.for", "RemoveDeadRegionBranchOpSuccessorInputs", hasExactTripCount},
      {"scf.for", "RemoveDuplicateSuccessorInputUses", hasExactTripCount},
      {"scf.if", "MakeRegionBranchOpSuccessorInputsDead"},
      {"scf.if", "RemoveDeadRegionBranchOpSuccessorInputs"},
      {"scf.if", "RemoveDuplicateSuccessorInputUses"},
      {"scf.while", "MakeRegionBranchOpSuccessorInputsDead"},
      {"scf.while", "RemoveDeadRegionBranchOpSuccessorInputs"},
      {"scf.while", "RemoveDuplicateSuccessorInputUses"},
  };
  return rules;
}
