#include "braid/dialect/Ops.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/BitVector.h"

using namespace mlir;
using namespace mlir::braid;

/// Folds the first region on the inits. Null if the condition stays unknown.
static Attribute foldFirstTest(WhileOp loop) {
  DenseMap<Value, Attribute> known;
  auto lookup = [&](Value value) {
    Attribute constant = known.lookup(value);
    if (!constant)
      matchPattern(value, m_Constant(&constant));
    return constant;
  };
  for (auto [argument, init] :
       llvm::zip_equal(loop.getBeforeArguments(), loop.getInits()))
    known[argument] = lookup(init);

  for (Operation &op : loop.getBeforeBody()->without_terminator()) {
    SmallVector<Attribute> operands =
        llvm::map_to_vector(op.getOperands(), lookup);
    // Some folders of ops on tensors, memrefs and vectors are wrong.
    auto isScalar = [](Type type) { return type.isIntOrIndexOrFloat(); };
    if (op.getNumRegions() || op.getNumResults() != 1 ||
        !isScalar(op.getResult(0).getType()) ||
        !llvm::all_of(op.getOperandTypes(), isScalar) ||
        llvm::all_of(operands, std::logical_not()) || !isMemoryEffectFree(&op))
      continue;
    // A folder may change its op, and these constants hold only once.
    OwningOpRef<Operation *> copy = op.clone();
    SmallVector<OpFoldResult> folded;
    if (failed((*copy)->fold(operands, folded)) || folded.empty())
      continue;
    auto value = dyn_cast<Value>(folded[0]);
    Attribute result = value ? lookup(value) : cast<Attribute>(folded[0]);
    known[op.getResult(0)] = result;
  }
  return lookup(loop.getConditionOp().getCondition());
}

/// The first region still runs once.
static LogicalResult removeLoopThatNeverRuns(WhileOp loop,
                                             PatternRewriter &rewriter) {
  auto test = dyn_cast_or_null<BoolAttr>(foldFirstTest(loop));
  if (!test || test.getValue())
    return failure();
  ConditionOp condition = loop.getConditionOp();
  rewriter.inlineBlockBefore(loop.getBeforeBody(), loop, loop.getInits());
  rewriter.replaceOp(loop, condition.getArgs());
  rewriter.eraseOp(condition);
  return success();
}

/// Redirects the users of values that never change, which leaves them unused.
static LogicalResult forwardInvariants(WhileOp loop,
                                       PatternRewriter &rewriter) {
  bool changed = false;
  auto forward = [&](Value from, Value to) {
    changed |= !from.use_empty();
    rewriter.replaceAllUsesWith(from, to);
  };

  OperandRange passedOn = loop.getConditionOp().getArgs();
  for (auto [argument, init, yielded] :
       llvm::zip_equal(loop.getBeforeArguments(), loop.getInits(),
                       loop.getYieldOp().getResults())) {
    Value next = yielded;
    if (auto afterArgument = dyn_cast<BlockArgument>(next);
        afterArgument && afterArgument.getOwner() == loop.getAfterBody())
      next = passedOn[afterArgument.getArgNumber()];
    if (next == argument || next == init)
      forward(argument, init);
  }
  for (auto [value, argument, result] :
       llvm::zip_equal(passedOn, loop.getAfterArguments(), loop.getResults())) {
    if (value.getParentBlock() == loop.getBeforeBody())
      continue;
    forward(argument, value);
    forward(result, value);
  }
  return success(changed);
}

namespace {
/// What a loop computes for the sake of an effect, its test or a used result.
/// A value that only feeds its next value is not among them.
class NeededValues {
public:
  explicit NeededValues(WhileOp loop)
      : inits(loop.getInits().size()), results(loop.getNumResults()),
        loop(loop) {
    ConditionOp condition = loop.getConditionOp();
    pending.push_back(condition.getCondition());
    for (OpResult result : loop.getResults())
      if (!result.use_empty())
        pending.push_back(loop.getAfterArguments()[result.getResultNumber()]);
    for (Block *block : {loop.getBeforeBody(), loop.getAfterBody()})
      for (Operation &op : block->without_terminator())
        if (!wouldOpBeTriviallyDead(&op))
          need(&op);
    while (!pending.empty())
      need(pending.pop_back_val());
  }

  BitVector inits, results;
  DenseSet<Operation *> ops;

private:
  void need(Operation *op) {
    if (ops.insert(op).second)
      op->walk([&](Operation *nested) {
        llvm::append_range(pending, nested->getOperands());
      });
  }

  void need(Value value) {
    if (value.getParentBlock()->getParentOp() != loop)
      return;
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      return need(value.getDefiningOp());
    bool isBefore = argument.getOwner() == loop.getBeforeBody();
    BitVector &needed = isBefore ? inits : results;
    unsigned i = argument.getArgNumber();
    if (needed.test(i))
      return;
    needed.set(i);
    pending.push_back(isBefore ? loop.getYieldOp().getResults()[i]
                               : loop.getConditionOp().getArgs()[i]);
  }

  WhileOp loop;
  SmallVector<Value> pending;
};
} // namespace

static SmallVector<Value> pick(ValueRange values, const BitVector &kept) {
  return llvm::map_to_vector(kept.set_bits(),
                             [&](unsigned i) { return values[i]; });
}

static LogicalResult removeUnusedValues(WhileOp loop,
                                        PatternRewriter &rewriter) {
  NeededValues needed(loop);
  if (needed.inits.all() && needed.results.all())
    return failure();

  auto prune = [&](MutableOperandRange operands, const BitVector &kept) {
    Operation *terminator = operands.getOwner();
    rewriter.modifyOpInPlace(terminator, [&] {
      operands.assign(pick(operands.getAsOperandRange(), kept));
    });
    for (Operation &op :
         llvm::make_early_inc_range(llvm::reverse(*terminator->getBlock())))
      if (&op != terminator && !needed.ops.contains(&op))
        rewriter.eraseOp(&op);
  };
  prune(loop.getConditionOp().getArgsMutable(), needed.results);
  prune(loop.getYieldOp().getResultsMutable(), needed.inits);

  SmallVector<Value> keptResults = pick(loop.getResults(), needed.results);
  auto pruned =
      WhileOp::create(rewriter, loop.getLoc(), TypeRange(keptResults),
                      pick(loop.getInits(), needed.inits), loop->getAttrs());
  rewriter.inlineRegionBefore(loop.getBefore(), pruned.getBefore(),
                              pruned.getBefore().end());
  rewriter.inlineRegionBefore(loop.getAfter(), pruned.getAfter(),
                              pruned.getAfter().end());
  pruned.getBeforeBody()->eraseArguments(needed.inits.flip());
  pruned.getAfterBody()->eraseArguments(needed.results.flip());
  rewriter.replaceAllUsesWith(keptResults, pruned.getResults());
  rewriter.eraseOp(loop);
  return success();
}

void WhileOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                          MLIRContext *) {
  patterns.add(removeLoopThatNeverRuns);
  patterns.add(forwardInvariants);
  patterns.add(removeUnusedValues);
}
