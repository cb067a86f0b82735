// A block is cut after each op that may fail. Each later piece goes into a
// branch on the status so far, and the branches follow one another:
//
//     a; check s; b; check t; c   =>   a
//                                      u = if s == 0 { b; yield t } else { s }
//                                      if u == 0 { c }
//
// The values of the check that failed travel beside the status. After a failure
// the ordinary values are dead, and before one the check's are, so the two
// share results and carried values. That leaves each tensor with one owner.

#include "LowerGuards.h"

#include "AffineOperands.h"
#include "Exits.h"
#include "ForToWhile.h"
#include "Predication.h"
#include "braid/dialect/guards/GuardOps.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/support/Placeholders.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERGUARDSPASS
#include "braid/transforms/guards/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::guards;

namespace {

/// Lowers one guard. Each `lower` of an op updates `op` if it is replaced.
class GuardLowering {
public:
  GuardLowering(DenseSet<Operation *> &mayFail, Value zero)
      : mayFail(mayFail), zero(zero), predicator(zero) {}

  void lower(GuardOp guard);

private:
  Exit lowerBlock(Block &block, Outcome outcome = {});
  Outcome lowerBranch(Operation *&op);
  Outcome lowerLoop(Operation *&op);
  Outcome lowerOp(Operation *&op);

  /// The checks, and the ops between them and their guards.
  DenseSet<Operation *> &mayFail;
  /// The status of success.
  Value zero;
  Predicator predicator;
};

} // namespace

Exit GuardLowering::lowerBlock(Block &block, Outcome outcome) {
  SmallVector<Operation *> cuts;
  for (Operation &op : block)
    if (mayFail.erase(&op))
      cuts.push_back(&op);
  cuts.push_back(block.getTerminator());

  // The piece to come starts after this op, or at the start of the block.
  Operation *last = nullptr;
  for (Operation *cut : cuts) {
    bool isFinal = cut == cuts.back();
    Block::iterator end = std::next(cut->getIterator(), isFinal ? 0 : 1);
    Outcome within = isFinal ? Outcome() : lowerOp(cut);
    Block::iterator begin =
        last ? std::next(last->getIterator()) : block.begin();

    if (!outcome.status) {
      predicator.keepUnconditional(begin, end);
      outcome = within;
    } else if (within.status || begin != end) {
      outcome = predicator.skipOnFailure(begin, end, outcome, within);
    }
    last = end->getPrevNode();
  }
  return {block.getTerminator(), outcome};
}

Outcome GuardLowering::lowerBranch(Operation *&op) {
  ControlFlow branch = ControlFlow::completeBranch(op);
  SmallVector<Exit, 2> exits;
  for (Region &region : op->getRegions())
    exits.push_back(lowerBlock(region.front()));
  return passOn(exits, branch, zero, [&](TypeRange types) -> ValueRange {
    branch.extendResults(types);
    op = branch.op;
    return op->getResults();
  });
}

/// A failure in the body reaches the first region as if that began with a
/// check, and one in the first region ends the loop.
Outcome GuardLowering::lowerLoop(Operation *&op) {
  ControlFlow loop{op, ControlFlow::While};
  Location loc = op->getLoc();

  Outcome carried;
  if (Exit back = lowerBlock(loop.getBlock(1)); back.outcome.status)
    carried = passOn(back, loop, zero, [&](TypeRange types) -> ValueRange {
      OpBuilder builder(op);
      SmallVector<Value> inits;
      for (Type type : types.drop_back())
        inits.push_back(createPlaceholder(builder, loc, type));
      inits.push_back(zero);
      loop.extendHead(inits);
      return loop.getHead();
    });

  Exit test = lowerBlock(loop.getBlock(0), carried);
  OpBuilder builder(test.terminator);
  test.terminator->setOperand(
      0, arith::AndIOp::create(
             builder, loc, test.terminator->getOperand(0),
             createIsSuccess(builder, test.outcome.status, zero)));
  return passOn(test, loop, zero, [&](TypeRange types) -> ValueRange {
    loop.extendSecondRegion(types);
    loop.extendResults(types);
    op = loop.op;
    return op->getResults();
  });
}

Outcome GuardLowering::lowerOp(Operation *&op) {
  if (auto check = dyn_cast<CheckOp>(op)) {
    Outcome outcome{check.getStatus(), check.getValues()};
    check.erase();
    return outcome;
  }
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return lowerBranch(op);
  if (!isa<scf::ForOp>(op))
    return lowerLoop(op);

  ConvertedLoop loop = convertToWhile(op);
  Outcome outcome = lowerLoop(loop.op);
  if (loop.needsStackScope)
    wrapInStackScope(loop.op->getRegion(1).front());
  return outcome;
}

void GuardLowering::lower(GuardOp guard) {
  IRRewriter rewriter(guard);
  Exit exit = lowerBlock(*guard.getBody());
  SlotAssignment assignment;
  llvm::append_range(assignment, llvm::seq<unsigned>(guard.getValues().size()));
  selectOnFailure(exit, assignment, zero);

  SmallVector<Value> results = {exit.outcome.status ? exit.outcome.status
                                                    : zero};
  llvm::append_range(results, exit.terminator->getOperands());
  exit.terminator->erase();
  rewriter.inlineBlockBefore(guard.getBody(), guard);
  rewriter.replaceOp(guard, results);
}

void guards::lowerGuards(Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](GuardOp guard) {
    localizeAffineOperands(guard);
    return WalkResult::skip();
  });

  // Inner guards come first, so each finds no checks but those that it handles.
  SmallVector<GuardOp> guards;
  DenseSet<Operation *> mayFail;
  walkAhead(root, [&](Operation *op) {
    if (isa<GuardOp>(op) && op != root)
      guards.push_back(cast<GuardOp>(op));
    if (isa<CheckOp>(op))
      while (!isa<GuardOp>(op) && mayFail.insert(op).second)
        op = op->getParentOp();
  });
  for (GuardOp guard : guards) {
    OpBuilder builder(guard);
    Value zero = arith::ConstantOp::create(builder, guard.getLoc(),
                                           builder.getI32IntegerAttr(0));
    GuardLowering(mayFail, zero).lower(guard);
  }
}

namespace {
struct LowerGuardsPass : braid::impl::LowerGuardsPassBase<LowerGuardsPass> {
  void runOnOperation() override { lowerGuards(getOperation()); }
};
} // namespace
