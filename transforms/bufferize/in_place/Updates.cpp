#include "Updates.h"

#include "braid/transforms/bufferize/analysis/Slices.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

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

/// An insertion that covers a whole tensor may still put back a slice of it.
static bool mayTakeBack(OpOperand &dest) {
  return matchInsertion(dest.getOwner()) && !dest.get().hasOneUse();
}

Updates::Updates(const Function &function, const Semantics &semantics,
                 const Lifetimes &lifetimes) {
  DenseMap<Value, SmallVector<OpOperand *, 2>> sources;
  SmallVector<OpOperand *> updating, overwriting;
  walkAhead(function.op, [&](Operation *op) {
    auto addSource = [&](OpOperand &from, Value to) {
      if (holdsTensor(to))
        sources[to].push_back(&from);
    };
    if (!getModel(op) && forEachFlow(op, addSource))
      return;
    Operation *parent = op->getParentOp();
    // These promise their users a buffer that nothing else sees.
    bool isExclusiveExit =
        op->hasTrait<OpTrait::IsTerminator>() && !isHidden(op) &&
        (parent == function.op ? function.isInternal
                               : !matchGenericControlFlow(parent));
    for (OpOperand &operand : op->getOpOperands()) {
      Access access = semantics.getAccess(operand);
      if (!access.touches || (isExclusiveExit && parent == function.op &&
                              viewsArgument(operand.get(), parent, semantics)))
        continue;
      if (isExclusiveExit || access.mustBeInPlace ||
          (access.writes && (access.reads || mayTakeBack(operand))))
        updating.push_back(&operand);
      else if (access.writes)
        overwriting.push_back(&operand);
      else
        for (auto alias : semantics.getAliases(operand))
          addSource(operand, alias.value);
    }
  });

  auto propagate = [&](SmallVector<OpOperand *> &pending,
                       DenseSet<Value> &found) {
    while (!pending.empty()) {
      OpOperand *use = pending.pop_back_val();
      // Nothing reaches the write from before a new tensor.
      if (!use->get().getDefiningOp<tensor::EmptyOp>() &&
          isFinalUse(*use, lifetimes) && found.insert(use->get()).second)
        llvm::append_range(pending, sources.lookup(use->get()));
    }
  };
  propagate(updating, updated);
  propagate(overwriting, overwritten);
}
