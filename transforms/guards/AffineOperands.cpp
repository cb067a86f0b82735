#include "AffineOperands.h"

#include "braid/transforms/support/Walk.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::braid;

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
