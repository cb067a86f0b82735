#include "Materializations.h"

#include "Plan.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/support/Walk.h"
#include "braid/transforms/support/WritableArguments.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

namespace {
/// A value from which a destination comes, and what lies between the two.
struct Origin {
  Value value;
  /// The first op that gives it another buffer, if any.
  Operation *copy = nullptr;
  bool isUpdated = false;
};

/// Follows destinations backwards to arguments and `to_tensor` ops.
class Tracer {
public:
  explicit Tracer(const Semantics &semantics) : semantics(semantics) {}
  LogicalResult run();

private:
  using Visited = DenseSet<std::pair<Value, unsigned>>;
  void collect(Function &function);
  void trace(Origin start, Visited &visited, SmallVectorImpl<Origin> &roots);
  void stepBack(Origin origin, function_ref<void(OpOperand &, Origin)> next,
                SmallVectorImpl<Origin> &roots);
  LogicalResult check(MaterializeInDestinationOp op);
  void markDestinations();

  const Semantics &semantics;
  SmallVector<MaterializeInDestinationOp> materializations;
  /// The operands that set a block argument, a result of control flow, or an
  /// argument of a function.
  DenseMap<Value, SmallVector<OpOperand *, 2>> sources;
  /// The roots of each result of the functions that know their callers.
  DenseMap<std::pair<Operation *, unsigned>, SmallVector<Origin, 1>> returned;

  Visited checked;
  /// The steps that the checks took, forwards, and the writable roots.
  DenseMap<Value, SmallVector<std::pair<OpOperand *, Value>, 1>> steps;
  SetVector<Value> visible;
};
} // namespace

void Tracer::collect(Function &function) {
  walkAhead(function.op, [&](Operation *op) {
    auto connect = [&](OpOperand &from, Value to) {
      if (holdsTensor(to))
        sources[to].push_back(&from);
    };
    forEachFlow(op, connect);
    if (auto materialize = dyn_cast<MaterializeInDestinationOp>(op);
        materialize && op->getNumResults())
      materializations.push_back(materialize);
    auto branch = dyn_cast<BranchOpInterface>(op);
    Function *callee = semantics.functions.getCallee(op);
    Operation *parent = op->getParentOp();
    for (OpOperand &operand : op->getOpOperands()) {
      unsigned number = operand.getOperandNumber();
      if (auto target =
              branch ? branch.getSuccessorBlockArgument(number) : std::nullopt)
        connect(operand, *target);
      else if (callee &&
               getArgumentNumber(operand) < callee->op.getArguments().size())
        connect(operand, callee->op.getArgument(getArgumentNumber(operand)));
      else if (op->hasTrait<OpTrait::ReturnLike>() &&
               !ControlFlow::match(parent) && !isa<TaskOpInterface>(parent) &&
               number < parent->getNumResults())
        connect(operand, parent->getResult(number));
    }
  });

  if (!function.knowsCallers)
    return;
  for (unsigned index : llvm::seq(function.op.getNumResults())) {
    Visited visited;
    SmallVector<Origin, 1> roots;
    for (Block &block : function.op.getFunctionBody())
      if (Operation &exit = block.back();
          exit.hasTrait<OpTrait::ReturnLike>() &&
          index < exit.getNumOperands() && isTensor(exit.getOperand(index)))
        trace({exit.getOperand(index)}, visited, roots);
    returned[{function.op, index}] = std::move(roots);
  }
}

void Tracer::stepBack(Origin origin,
                      function_ref<void(OpOperand &, Origin)> next,
                      SmallVectorImpl<Origin> &roots) {
  Value value = origin.value;
  Operation *op = value.getDefiningOp();
  if (isFunctionArgument(value) || isa_and_present<ToTensorOp>(op))
    return roots.push_back(origin);
  for (OpOperand *source : sources.lookup(value))
    next(*source, origin);
  // It may be an update of any operand, and is copied before it is written.
  if (Operation *owner = bufferization::getOwnerOfValue(value);
      isHidden(owner)) {
    for (OpOperand &operand : owner->getOpOperands())
      if (isTensor(operand.get()))
        next(operand, {value, origin.copy, /*isUpdated=*/true});
    return;
  }
  if (!op) {
    // The shared outputs of an scf.forall, and the like.
    Operation *parent = value.getParentBlock()->getParentOp();
    if (auto loop = dyn_cast<LoopLikeOpInterface>(parent);
        loop && getModel(parent))
      if (OpOperand *init = loop.getTiedLoopInit(cast<BlockArgument>(value)))
        next(*init, origin);
    return;
  }
  // The program's own tensor was an empty one.
  if (isa<DiscardOp>(op))
    return;
  if (isa<CopyOp, FreshOp, GiveOp, TakeOp>(op)) {
    if (!origin.copy && !isa<TakeOp>(op))
      origin.copy = op;
    return next(op->getOpOperand(0), origin);
  }

  if (Function *callee = semantics.functions.getCallee(op)) {
    for (Origin root : returned.lookup(
             {callee->op, cast<OpResult>(value).getResultNumber()})) {
      root.copy = origin.copy ? origin.copy : root.copy;
      root.isUpdated |= origin.isUpdated;
      if (auto argument = dyn_cast<BlockArgument>(root.value))
        next(cast<CallOpInterface>(op)
                 .getArgOperandsMutable()[argument.getArgNumber()],
             root);
      else
        roots.push_back(root);
    }
    return;
  }
  for (OpOperand &operand : op->getOpOperands())
    for (auto alias : semantics.getAliases(operand))
      if (alias.value == value)
        next(operand,
             {value, origin.copy,
              origin.isUpdated || semantics.getAccess(operand).writes});
}

/// Finds the roots of `start` within its function.
void Tracer::trace(Origin start, Visited &visited,
                   SmallVectorImpl<Origin> &roots) {
  for (SmallVector<Origin> pending{start}; !pending.empty();) {
    Origin origin = pending.pop_back_val();
    if (!visited
             .insert({origin.value, (origin.copy ? 2 : 0) + origin.isUpdated})
             .second)
      continue;
    auto next = [&](OpOperand &operand, Origin later) {
      if (&visited == &checked)
        steps[operand.get()].emplace_back(&operand, origin.value);
      pending.push_back({operand.get(), later.copy, later.isUpdated});
    };
    stepBack(origin, next, roots);
  }
}

static bool isWritableRoot(Value root) {
  if (auto toTensor = root.getDefiningOp<ToTensorOp>())
    return toTensor.getWritable();
  auto argument = cast<BlockArgument>(root);
  return findWritableArguments(
             cast<FunctionOpInterface>(argument.getOwner()->getParentOp()))
      .test(argument.getArgNumber());
}

static Note getCopyNote(Operation *copy) {
  return TypeSwitch<Operation *, Note>(copy).Case<CopyOp, FreshOp, GiveOp>(
      [](auto op) { return getNote(op); });
}

/// What a loop, a call or an update makes of memory that cannot be written is a
/// temporary. To name that memory itself is a mistake.
static bool writesReadOnly(MaterializeInDestinationOp op, Origin root) {
  Reason reason = getCopyNote(root.copy).reason;
  return !root.isUpdated &&
         root.value.getParentRegion()->isAncestor(op->getParentRegion()) &&
         (reason == Reason::Snapshot ||
          (op.getDest().getDefiningOp() == root.copy &&
           (reason == Reason::Borrowed || reason == Reason::ReadOnly ||
            reason == Reason::StaysTensor)));
}

LogicalResult Tracer::check(MaterializeInDestinationOp op) {
  SmallVector<Origin> roots;
  trace({op.getDest()}, checked, roots);
  while (!roots.empty()) {
    Origin root = roots.pop_back_val();
    auto argument = dyn_cast<BlockArgument>(root.value);
    Function *function =
        argument
            ? semantics.functions.lookup(argument.getOwner()->getParentOp())
            : nullptr;
    // Only its callers know whether the program can see such an argument. Those
    // of a signature that stays are out of sight, so it may.
    bool isInternal = function && function->knowsCallers;
    bool isWritable =
        isWritableRoot(root.value) ||
        (function && function->keepsSignature && function->op.isPrivate());
    if (!isInternal && root.copy && (isWritable || writesReadOnly(op, root))) {
      Note note = getCopyNote(root.copy);
      note.use = note.use ? note.use : LocationAttr(root.copy->getLoc());
      reportOutOfPlace(op.getDestMutable(), note);
      return failure();
    }
    if (!isInternal && isWritable)
      visible.insert(root.value);
    if (!argument || !(isInternal || isWritable))
      continue;
    for (OpOperand *operand : sources.lookup(argument)) {
      steps[operand->get()].emplace_back(operand, argument);
      trace({operand->get(), root.copy, root.isUpdated}, checked, roots);
    }
  }
  return success();
}

void Tracer::markDestinations() {
  SetVector<OpOperand *> operands;
  for (size_t i = 0; i < visible.size(); ++i) {
    for (auto [operand, later] : steps.lookup(visible[i])) {
      visible.insert(later);
      Operation *user = operand->getOwner();
      if (isTensor(operand->get()) &&
          (!getModel(user) || isReshape(user) ||
           isa<tensor::ReshapeOp>(user)) &&
          !isa_and_present<InternalDialect>(user->getDialect()))
        operands.insert(operand);
    }
  }
  for (OpOperand *operand : operands) {
    OpBuilder builder = getBuilderBefore(operand->getOwner());
    operand->set(DestinationOp::create(builder, operand->getOwner()->getLoc(),
                                       operand->get()));
  }
}

LogicalResult Tracer::run() {
  for (Function &function : semantics.functions.withWork())
    collect(function);
  if (!llvm::all_of(materializations,
                    [&](auto op) { return succeeded(check(op)); }))
    return failure();
  markDestinations();
  return success();
}

LogicalResult bufferize::checkMaterializations(const Semantics &semantics) {
  return Tracer(semantics).run();
}
