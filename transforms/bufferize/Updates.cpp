#include "InPlace.h"
#include "Lifetimes.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// Whether `use` can be the last one that ever sees its value.
static bool isFinal(OpOperand &use, const Lifetimes &lifetimes) {
  Value value = use.get();
  for (Operation *op = use.getOwner();; op = op->getParentOp()) {
    if (lifetimes.isUsedAfter(value, op))
      return false;
    if (op->getParentRegion() == value.getParentRegion())
      return true;
    Operation *parent = op->getParentOp();
    std::optional<ControlFlow> flow = matchOwnControlFlow(parent);
    if (flow ? flow->isLoop() : !isa<TaskOpInterface>(parent))
      return false;
  }
}

/// Whether `value` is an argument of `function`, or a view of one.
static bool viewsArgument(Value value, Operation *function,
                          const Semantics &semantics) {
  while (Operation *op = value.getDefiningOp()) {
    OpOperand *viewed = llvm::find_if(op->getOpOperands(), [&](OpOperand &use) {
      return !semantics.getAccess(use).writes &&
             llvm::any_of(semantics.getAliases(use),
                          [&](auto alias) { return alias.value == value; });
    });
    if (viewed == op->getOpOperands().end())
      return false;
    value = viewed->get();
  }
  return value.getParentBlock()->getParentOp() == function;
}

DenseSet<Value> bufferize::findUpdatedValues(const Function &function,
                                             const Semantics &semantics,
                                             const Lifetimes &lifetimes) {
  DenseMap<Value, SmallVector<OpOperand *, 2>> sources;
  SmallVector<OpOperand *> wanted;
  walkAhead(function.op, [&](Operation *op) {
    auto addSource = [&](OpOperand &from, Value to) {
      if (holdsTensor(to))
        sources[to].push_back(&from);
    };
    if (!getOwnModel(op) && forEachFlow(op, addSource))
      return;
    Operation *parent = op->getParentOp();
    // These promise their users a buffer that nothing else sees.
    bool isExclusiveExit =
        op->hasTrait<OpTrait::IsTerminator>() &&
        (parent == function.op ? function.isInternal
                               : !matchOwnControlFlow(parent));
    for (OpOperand &operand : op->getOpOperands()) {
      Access access = semantics.getAccess(operand);
      if (!access.touches || (isExclusiveExit && parent == function.op &&
                              viewsArgument(operand.get(), parent, semantics)))
        continue;
      if (isExclusiveExit || access.mustBeInPlace ||
          (access.writes && access.reads))
        wanted.push_back(&operand);
      else if (!access.writes)
        for (auto alias : semantics.getAliases(operand))
          addSource(operand, alias.value);
    }
  });

  DenseSet<Value> updated;
  while (!wanted.empty()) {
    OpOperand *use = wanted.pop_back_val();
    if (isFinal(*use, lifetimes) && updated.insert(use->get()).second)
      llvm::append_range(wanted, sources.lookup(use->get()));
  }
  return updated;
}
