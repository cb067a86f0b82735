// What the lowering of guards has to know about other dialects' ops and types.

#include "LowerGuards.h"
#include "braid/dialect/guards/GuardOps.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::braid;

/// A handle is counted wherever it goes, so it has to be a real one.
template <typename Execute, typename Yield>
static Value createIdleTask(OpBuilder &builder, Location loc, Type type) {
  SmallVector<Type, 1> payloads;
  if (auto value = dyn_cast<braid::ValueType>(type))
    payloads.push_back(value.getValueType());
  if (auto value = dyn_cast<async::ValueType>(type))
    payloads.push_back(value.getValueType());
  auto buildBody = [&](OpBuilder &body, Location, ValueRange) {
    Yield::create(body, loc, llvm::map_to_vector(payloads, [&](Type payload) {
                    return guards::createFiller(body, loc, payload);
                  }));
  };
  return Execute::create(builder, loc, TypeRange(payloads), ValueRange(),
                         ValueRange(), buildBody)
      ->getResults()
      .back();
}

Value guards::createFiller(OpBuilder &builder, Location loc, Type type) {
  if (type.isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(builder, loc, builder.getZeroAttr(type));
  if (auto tensor = dyn_cast<RankedTensorType>(type)) {
    SmallVector<Value> sizes;
    if (!tensor.hasStaticShape())
      sizes.assign(tensor.getNumDynamicDims(),
                   createFiller(builder, loc, builder.getIndexType()));
    return tensor::EmptyOp::create(builder, loc, tensor, sizes);
  }
  if (auto tensor = dyn_cast<UnrankedTensorType>(type)) {
    Type ranked = RankedTensorType::get({0}, tensor.getElementType());
    return tensor::CastOp::create(builder, loc, type,
                                  createFiller(builder, loc, ranked));
  }
  if (isa<braid::TokenType, braid::ValueType>(type))
    return createIdleTask<braid::ExecuteOp, braid::YieldOp>(builder, loc, type);
  if (isa<async::TokenType, async::ValueType>(type))
    return createIdleTask<async::ExecuteOp, async::YieldOp>(builder, loc, type);
  if (isa<async::GroupType>(type))
    return async::CreateGroupOp::create(
        builder, loc, type, createFiller(builder, loc, builder.getIndexType()));
  return ub::PoisonOp::create(builder, loc, type, nullptr);
}

/// One step back. A wrong guess can cost a copy, but cannot change a result.
static Value getPreviousVersion(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *parent = argument.getOwner()->getParentOp();
    unsigned index = argument.getArgNumber();
    if (auto loop = dyn_cast<scf::ForOp>(parent))
      return loop.getTiedLoopInit(argument)->get();
    if (!isa<scf::WhileOp, WhileOp>(parent))
      return nullptr;
    Block &before = parent->getRegion(0).front();
    return argument.getOwner() == &before ? parent->getOperand(index)
                                          : before.back().getOperand(index + 1);
  }

  auto result = cast<OpResult>(value);
  Operation *op = result.getOwner();
  unsigned index = result.getResultNumber();
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return op->getRegions().back().front().back().getOperand(index);
  if (isa<scf::WhileOp, WhileOp>(op))
    return op->getRegion(1).getArgument(index);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getInitArgs()[index];
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.getTiedOpOperand(result)->get();

  // A call or a read is taken to give back its tensors in their order.
  auto hasType = [&](Value other) {
    return other.getType() == value.getType();
  };
  auto toSkip = llvm::count_if(op->getResults().take_front(index), hasType);
  for (Value operand : op->getOperands())
    if (hasType(operand) && toSkip-- == 0)
      return operand;
  return nullptr;
}

Value guards::findEarlierVersion(Value tensor, Operation *scope) {
  Value value = tensor;
  while (value && scope->isAncestor(value.getParentRegion()->getParentOp()))
    value = getPreviousVersion(value);
  return value && value.getType() == tensor.getType() ? value : nullptr;
}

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

static Value localize(Value value, Operation *guard, OpBuilder &builder,
                      IRMapping &copies) {
  auto needsCopy = [&](Value next) {
    Operation *source = next.getDefiningOp();
    return source && next.getType().isIndex() && !copies.contains(next) &&
           !source->getNumRegions() && isPure(source) &&
           guard->isProperAncestor(source);
  };
  for (SmallVector<Value> path(needsCopy(value), value); !path.empty();) {
    OperandRange operands = path.back().getDefiningOp()->getOperands();
    if (auto next = llvm::find_if(operands, needsCopy); next != operands.end())
      path.push_back(*next);
    else
      builder.clone(*path.pop_back_val().getDefiningOp(), copies);
  }
  return copies.lookupOrDefault(value);
}

void guards::localizeAffineOperands(Operation *guard) {
  SmallVector<Operation *> users;
  walkAhead(guard, [&](Operation *op) {
    if (op->getName().getDialectNamespace() == "affine")
      users.push_back(op);
  });
  // Last first, so that no copy is copied again.
  for (Operation *user : llvm::reverse(users)) {
    OpBuilder builder(user);
    IRMapping copies;
    for (OpOperand &operand : user->getOpOperands())
      operand.set(localize(operand.get(), guard, builder, copies));
  }
}
