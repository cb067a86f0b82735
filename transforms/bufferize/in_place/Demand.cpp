#include "Demand.h"

#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The most uses that one question looks at.
static constexpr unsigned maxUses = 96;

ArrayRef<OpOperand *> Demand::getUsesAfter(Value value, Operation *op) {
  if (positions.empty())
    walkAhead<WalkOrder::PreOrder>(function, [&](Operation *user) {
      for (OpOperand &use : user->getOpOperands()) {
        if (!holdsTensor(use.get()))
          continue;
        positions.try_emplace(user, positions.size());
        uses[use.get()].push_back(&use);
      }
    });
  unsigned position = positions.at(op);
  ArrayRef<OpOperand *> all = uses[value];
  return {llvm::partition_point(all,
                                [&](OpOperand *use) {
                                  return positions.at(use->getOwner()) <=
                                         position;
                                }),
          all.end()};
}

bool Demand::isNeededByAny(Value value, const Subset *seen) {
  return !areDisjoint(seen, asked) &&
         llvm::any_of(value.getUses(),
                      [&](OpOperand &use) { return isNeededBy(use, seen); });
}

bool Demand::isNeededBy(OpOperand &use, const Subset *seen) {
  if (!budget)
    return true;
  --budget;
  Operation *user = use.getOwner();
  Access access = semantics.getAccess(use);
  if (!access.touches || isa<DiscardOp>(user) ||
      (access.writes && !access.reads))
    return false;

  if (isa<tensor::ParallelInsertSliceOp>(user) && use.getOperandNumber() == 1)
    // These take effect together, and the rest of the tensor is the result.
    return llvm::none_of(*user->getBlock(), [&](Operation &sibling) {
      return isa<tensor::ParallelInsertSliceOp>(sibling) &&
             sibling.getOperand(1) == use.get() &&
             contains(subsets.getAccessed(seen, sibling.getOpOperand(1)),
                      asked);
    });

  bufferization::AliasingValueList aliases = semantics.getAliases(use);
  if (!access.reads && !access.writes && !user->getNumRegions())
    return llvm::any_of(aliases, [&](auto alias) {
      return isNeededByAny(alias.value,
                           subsets.getViewed(seen, use, alias.value));
    });
  if (!getAccessedBox(use))
    return true;
  const Subset *touched = subsets.getAccessed(seen, use);
  if (!access.writes)
    return aliases.getNumAliases() || !areDisjoint(touched, asked);
  // Its copy would read while other threads of the writer write.
  if (writer->isProperAncestor(user))
    return true;
  if (writesWholeBox(user) && contains(touched, asked))
    return false;
  return llvm::any_of(
      aliases, [&](auto alias) { return isNeededByAny(alias.value, seen); });
}

/// Whether `use` is in another region of a branch around `op`.
static bool isInOtherBranch(OpOperand &use, Operation *op) {
  Operation *user = use.getOwner();
  for (; op->getParentRegion() != use.get().getParentRegion();
       op = op->getParentOp())
    if (op->getParentOp()->isProperAncestor(user))
      return !op->getParentRegion()->findAncestorOpInRegion(*user);
  return false;
}

bool Demand::isNeededAfter(Operation *op, const Subset *part, Value value,
                           const Subset *seen, Block *home) {
  if (areDisjoint(seen, part))
    return false;
  // In a loop the earlier uses come again, and a task runs beside later ones.
  for (Operation *inner = op; inner->getBlock() != home;
       inner = inner->getParentOp())
    if (std::optional<ControlFlow> flow =
            matchGenericControlFlow(inner->getParentOp());
        !flow || flow->isLoop())
      return true;

  writer = op;
  asked = part;
  budget = maxUses;
  ArrayRef<OpOperand *> later = getUsesAfter(value, op);
  return later.size() > maxUses || llvm::any_of(later, [&](OpOperand *use) {
           return !isInOtherBranch(*use, op) && isNeededBy(*use, seen);
         });
}
