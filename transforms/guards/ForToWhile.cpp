#include "ForToWhile.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::braid;

/// Moves stack memory of a fixed size out of `loop`, into the scope around it.
/// Returns whether any other is left.
static bool hoistStackMemory(scf::ForOp loop) {
  Operation *top = loop;
  while (top->getParentOp()->getParentOp() &&
         !top->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    top = top->getParentOp();
  bool isAnyLeft = false;
  loop.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool isAlloca = isa<memref::AllocaOp>(op);
    if (isAlloca && op->getNumOperands() == 0)
      op->moveBefore(top);
    else
      isAnyLeft |= isAlloca;
    return isAlloca || op->hasTrait<OpTrait::AutomaticAllocationScope>()
               ? WalkResult::skip()
               : WalkResult::advance();
  });
  return isAnyLeft;
}

void guards::wrapInStackScope(Block &block) {
  Operation *terminator = block.getTerminator();
  Location loc = terminator->getLoc();
  // Only what the block makes has to pass through.
  SmallVector<OpOperand *> made;
  SmallVector<Value> values;
  for (OpOperand &operand : terminator->getOpOperands()) {
    Operation *source = operand.get().getDefiningOp();
    if (source && source->getBlock() == &block) {
      made.push_back(&operand);
      values.push_back(operand.get());
    }
  }
  OpBuilder builder(terminator);
  auto scope = memref::AllocaScopeOp::create(builder, loc,
                                             ValueRange(values).getTypes());
  Block *body = builder.createBlock(&scope.getBodyRegion());
  body->getOperations().splice(body->end(), block.getOperations(),
                               block.begin(), scope->getIterator());
  memref::AllocaScopeReturnOp::create(builder, loc, values);
  for (auto [operand, result] : llvm::zip_equal(made, scope.getResults()))
    operand->set(result);
}

guards::ConvertedLoop guards::convertToWhile(Operation *op) {
  auto loop = cast<scf::ForOp>(op);
  bool needsStackScope = hoistStackMemory(loop);
  IRRewriter rewriter(loop);
  SmallVector<Value> inits = {loop.getLowerBound()};
  llvm::append_range(inits, loop.getInitArgs());
  auto buildTest = [&](OpBuilder &builder, Location loc, ValueRange arguments) {
    // Later versions of MLIR have this attribute.
    auto isLess = loop->hasAttr("unsignedCmp") ? arith::CmpIPredicate::ult
                                               : arith::CmpIPredicate::slt;
    Value goesOn = arith::CmpIOp::create(builder, loc, isLess, arguments[0],
                                         loop.getUpperBound());
    scf::ConditionOp::create(builder, loc, goesOn, arguments);
  };
  auto result = scf::WhileOp::create(rewriter, loop.getLoc(),
                                     ValueRange(inits).getTypes(), inits,
                                     buildTest, nullptr);
  result->setDiscardableAttrs(loop->getDiscardableAttrDictionary());

  Operation *yield = loop.getBody()->getTerminator();
  rewriter.setInsertionPoint(yield);
  Value next = arith::AddIOp::create(rewriter, loop.getLoc(),
                                     loop.getInductionVar(), loop.getStep());
  yield->insertOperands(0, next);
  result.getAfter().takeBody(loop.getRegion());
  rewriter.replaceOp(loop, result.getResults().drop_front());
  return {result, needsStackScope};
}
