#include "braid/transforms/inline/Legality.h"

#include "braid/transforms/inline/AffineRules.h"
#include "braid/transforms/inline/Exceptions.h"
#include "braid/transforms/inline/StackMemory.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::braid::inlining {

static bool isNamed(Operation *op, ArrayRef<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

/// Returns whether `op` is an upstream op that can go anywhere, although its
/// dialect has no inliner interface to say so.
static bool isKnownMovable(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  return op->isRegistered() &&
         (dialect == "async" || dialect == "index" ||
          isNamed(op, {"builtin.unrealized_conversion_cast"}));
}

/// Returns whether `terminator`, which has no successors, goes back to the
/// caller. No trait settles this, and a dialect's hooks abort on a terminator
/// that they do not expect. So the call's own dialects are trusted unless they
/// mark their returns, and any other only with an op that is named as one.
static bool isReturn(Operation *terminator, bool isOwnDialect) {
  if (terminator->getName().stripDialect().contains_insensitive("return"))
    return true;
  if (!isOwnDialect)
    return false;
  return terminator->hasTrait<OpTrait::ReturnLike>() ||
         llvm::none_of(
             terminator->getContext()->getRegisteredOperationsByDialect(
                 terminator->getName().getDialectNamespace()),
             [](RegisteredOperationName name) {
               return name.hasTrait<OpTrait::ReturnLike>();
             });
}

namespace {
/// The questions about one call.
class PlacementPlanner {
public:
  PlacementPlanner(const InlinerInterface &hooks, CallOpInterface call,
                   const Function &callee, bool movesBody, Placement &placement)
      : hooks(hooks), call(call), callee(callee.op), body(*callee.body),
        destination(*call->getParentRegion()), parent(call->getParentOp()),
        isCloned(!movesBody), placement(placement) {}

  Obstacle checkCall();
  Obstacle planControlFlow();
  Obstacle checkDestination();
  Obstacle checkBody();

private:
  /// What surrounds an op of the callee once it has been inlined.
  struct Surroundings {
    /// The task that the op joins, if any.
    Operation *task = nullptr;
    bool isInTaskLoop = false;
    bool keepsAffineScope = false;
    bool asksDialects = true;
  };

  bool canConvert(Type from, Type to);
  Obstacle planExit(Block &block);
  Obstacle checkOp(Operation *op, const Surroundings &around);
  Obstacle checkRegion(Region &region, const Surroundings &around);

  const InlinerInterface &hooks;
  CallOpInterface call;
  CallableOpInterface callee;
  Region &body;
  Region &destination;
  Operation *parent;
  bool isCloned;
  bool mayCapture = false;
  IRMapping arguments;
  Placement &placement;
};
} // namespace

/// A dialect says that it can convert only by doing so; this has it do so in a
/// block of its own.
bool PlacementPlanner::canConvert(Type from, Type to) {
  if (from == to)
    return true;
  Block scratch;
  Value input = scratch.addArgument(from, call.getLoc());
  OpBuilder builder(call.getContext());
  builder.setInsertionPointToEnd(&scratch);
  ++placement.extraOps;
  return hooks.getInterfaceFor(call->getDialect())
      ->materializeCallConversion(builder, input, to, call.getLoc());
}

Obstacle PlacementPlanner::checkCall() {
  if ((call->hasTrait<OpTrait::IsTerminator>() && !isInvoke(call)) ||
      call->getNumRegions())
    return Verdict(Reason::CallTransfersControl, call);
  if (!hooks.getInterfaceFor(callee->getDialect()) ||
      !isLegalButForExceptions(hooks, call, callee, isCloned))
    return Verdict(Reason::DialectRefusesCall, call);

  // Unreachable code and graphs may do so.
  if (llvm::any_of(call->getOperands(), [&](Value operand) {
        return operand.getDefiningOp() == call;
      }))
    return Reason::UsesOwnResult;

  auto converts = [&](auto types) {
    return canConvert(std::get<0>(types), std::get<1>(types));
  };
  OperandRange operands = call.getArgOperands();
  ArrayRef<Type> results = callee.getResultTypes();
  if (operands.size() != body.getNumArguments() ||
      results.size() != call->getNumResults() ||
      !llvm::all_of(llvm::zip(operands.getTypes(), body.getArgumentTypes()),
                    converts) ||
      !llvm::all_of(llvm::zip(results, call->getResultTypes()), converts))
    return Reason::SignatureMismatch;
  arguments.map(body.getArguments(), operands);
  return std::nullopt;
}

Obstacle PlacementPlanner::checkDestination() {
  // Whatever held a call can hold its body in these; the affine rules are
  // checked op by op.
  if (isAffineOp(parent) ||
      isNamed(parent,
              {"async.execute", "async.func", "gpu.func", "gpu.launch"}) ||
      hooks.isLegalToInline(&destination, &body, isCloned, arguments))
    return std::nullopt;

  if (placement.needsWrapper) {
    // The dialect may only mind the number of blocks, so show it a model of
    // what it would really get.
    OpBuilder builder(call.getContext());
    OwningOpRef<scf::ExecuteRegionOp> model =
        scf::ExecuteRegionOp::create(builder, call.getLoc(), TypeRange());
    builder.createBlock(&model->getRegion());
    auto wrapper = scf::ExecuteRegionOp::create(builder, call.getLoc(),
                                                call->getResultTypes());
    scf::YieldOp::create(builder, call.getLoc());
    IRMapping mapping = arguments;
    body.cloneInto(&wrapper.getRegion(), mapping);
    if (hooks.isLegalToInline(&destination, &model->getRegion(), isCloned,
                              arguments))
      return std::nullopt;
  }
  return Verdict(Reason::DialectRefusesRegion, parent);
}

Obstacle PlacementPlanner::planExit(Block &block) {
  if (block.empty())
    return Verdict(Reason::UnknownTerminator, callee);
  Operation *terminator = &block.back();
  Verdict unknown(Reason::UnknownTerminator, terminator);
  if (!terminator->hasTrait<OpTrait::IsTerminator>())
    return unknown;
  Dialect *dialect = terminator->getDialect();
  bool isOwn = dialect == callee->getDialect() || dialect == call->getDialect();

  if (terminator->getNumSuccessors()) {
    // A dialect may have a terminator that either branches or returns.
    if (isOwn && !isInvoke(terminator))
      placement.exits.push_back(terminator);
    return std::nullopt;
  }

  if (isNamed(terminator,
              {"llvm.resume", "llvm.unreachable", "ub.unreachable"})) {
    // Upstream's patterns take any exit of a nested region for its yield.
    placement.isFlat = false;
    if (!isa<CallableOpInterface>(parent) ||
        parent->hasTrait<OpTrait::SingleBlock>())
      return Verdict(Reason::ExitInNestedRegion, terminator);
    return std::nullopt;
  }

  if (!hooks.getInterfaceFor(terminator))
    return unknown;
  placement.exits.push_back(terminator);
  if (isReturn(terminator, isOwn)) {
    // Only the callee's own dialect has verified what is returned.
    bool fits = isOwn ? terminator->getNumOperands() == call->getNumResults()
                      : llvm::equal(terminator->getOperandTypes(),
                                    callee.getResultTypes());
    return fits ? Obstacle() : unknown;
  }
  // Some other way out, such as a throw, which only a like function can take.
  if (!isOwn || placement.isFlat)
    return unknown;
  if (parent->getName() != callee->getName())
    return Verdict(Reason::ExitInNestedRegion, terminator);
  return std::nullopt;
}

Obstacle PlacementPlanner::planControlFlow() {
  auto allowsFlat = [&](Operation *op) {
    const DialectInlinerInterface *interface = hooks.getInterfaceFor(op);
    return !interface || interface->allowSingleBlockOptimization(body);
  };
  placement.isFlat =
      body.hasOneBlock() && allowsFlat(callee) && allowsFlat(parent);
  for (Block &block : body)
    if (Obstacle obstacle = planExit(block))
      return obstacle;
  if (placement.isFlat)
    return std::nullopt;

  // An op may be limited to one block without a trait that says so.
  bool takesBlocks = !destination.hasOneBlock() ||
                     isa<scf::ExecuteRegionOp>(parent) ||
                     (isa<CallableOpInterface>(parent) &&
                      !parent->hasTrait<OpTrait::SingleBlock>());
  placement.needsWrapper = !takesBlocks;
  // The branch that replaces the return, and the wrapper with its yield.
  placement.extraOps += takesBlocks ? 1 : 3;
  return std::nullopt;
}

Obstacle PlacementPlanner::checkOp(Operation *op, const Surroundings &around) {
  if (isAffineOp(op)) {
    if (!around.keepsAffineScope)
      if (Obstacle obstacle = planAffineOp(op, placement))
        return obstacle;
  } else if (around.asksDialects &&
             !hooks.isLegalToInline(op, &destination, isCloned, arguments) &&
             (hooks.getInterfaceFor(op) || !isKnownMovable(op))) {
    return Verdict(Reason::DialectRefusesOp, op);
  }

  if (around.task) {
    // In a function it stops the program; in a task it only fails the task.
    if (isNamed(op, {"cf.assert"}))
      return Verdict(Reason::AssertInTask, op);
    if (around.isInTaskLoop &&
        isNamed(around.task, {"async.execute", "async.func"}) &&
        isNamed(op, {"async.await", "async.await_all"}))
      return Verdict(Reason::AwaitInTaskLoop, op);
  }

  if (mayCapture && llvm::any_of(op->getOperands(), [&](Value operand) {
        return !body.isAncestor(operand.getParentRegion());
      }))
    return Reason::OutOfScope;
  return std::nullopt;
}

Obstacle PlacementPlanner::checkRegion(Region &region,
                                       const Surroundings &around) {
  for (Operation &op : region.getOps()) {
    prefetchAfter(&op);
    if (Obstacle obstacle = checkOp(&op, around))
      return obstacle;
    if (!op.getNumRegions())
      continue;
    Surroundings inner = around;
    if (isTask(&op) || isa<CallableOpInterface>(op))
      inner.task = nullptr;
    inner.isInTaskLoop |= isa<LoopLikeOpInterface>(op);
    inner.keepsAffineScope |= op.hasTrait<OpTrait::AffineScope>();
    inner.asksDialects &= hooks.shouldAnalyzeRecursively(&op);
    for (Region &nested : op.getRegions())
      if (Obstacle obstacle = checkRegion(nested, inner))
        return obstacle;
  }
  return std::nullopt;
}

Obstacle PlacementPlanner::checkBody() {
  // A callee that is a value dominates the call, and so does all that it uses.
  mayCapture = !callee->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
               !isa<Value>(call.getCallableForCallee());
  Surroundings around;
  around.keepsAffineScope =
      parent->hasTrait<OpTrait::AffineScope>() && !placement.needsWrapper;
  Operation *scope = parent;
  for (; !isTask(scope) && !isa<CallableOpInterface>(scope);
       scope = scope->getParentOp())
    around.isInTaskLoop |= isa<LoopLikeOpInterface>(scope);
  around.task = isTask(scope) ? scope : nullptr;
  return checkRegion(body, around);
}

bool mayCopy(const InlinerInterface &hooks, CallOpInterface call,
             const Function &callee) {
  IRMapping none;
  auto check = [&](Operation *op) {
    bool isLegal = isAffineOp(op) || isKnownMovable(op) ||
                   hooks.isLegalToInline(op, op->getParentRegion(),
                                         /*wouldBeCloned=*/true, none);
    return WalkResult(success(isLegal));
  };
  return isLegalButForExceptions(hooks, call, callee.op, /*isCloned=*/true) &&
         !callee.body->walk(check).wasInterrupted();
}

Obstacle planPlacement(const InlinerInterface &hooks, const Function &caller,
                       CallOpInterface call, const Function &callee,
                       bool movesBody, Placement &placement) {
  if (callee.table != caller.table && callee.summary.namesSymbols)
    return Reason::OutOfScope;
  PlacementPlanner planner(hooks, call, callee, movesBody, placement);
  if (Obstacle obstacle = planner.checkCall())
    return obstacle;
  if (Obstacle obstacle = planner.planControlFlow())
    return obstacle;
  if (Obstacle obstacle = planner.checkDestination())
    return obstacle;
  if (Obstacle obstacle = planner.checkBody())
    return obstacle;

  if (Obstacle obstacle = planUnwinding(caller, call, callee, placement))
    return obstacle;

  StackPlan &stack = placement.stack;
  Obstacle obstacle = planStack(caller, call, callee, movesBody, stack);
  // The LLVM dialect declares a scope for each `noalias` argument.
  ArrayAttr argumentAttrs = CallableOpInterface(callee.op).getArgAttrsAttr();
  placement.extraOps +=
      stack.hookOps +
      static_cast<int64_t>((argumentAttrs ? argumentAttrs.size() : 0) +
                           stack.hoisted.size() + 6 * stack.copies.size() +
                           2 * stack.restoresStack);
  return obstacle;
}

} // namespace mlir::braid::inlining
