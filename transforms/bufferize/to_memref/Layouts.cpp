#include "Layouts.h"

#include "Values.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

DenseSet<Value>
braid::bufferize::findStridedValues(const Semantics &semantics) {
  SmallVector<std::pair<Value, Value>> edges;
  SmallVector<Value> pending;
  BufferTypes types(semantics.functions);
  auto addStrided = [&](ValueRange values, TypeRange buffers) {
    for (auto [value, buffer] : llvm::zip(values, buffers))
      if (isTensor(value) && hasLayout(types.getUnknown(buffer)))
        pending.push_back(value);
  };
  auto visit = [&](Operation *op) {
    auto connect = [&](Value from, Value to) {
      if (holdsTensor(to))
        edges.emplace_back(from, to);
    };
    if (forEachFlow(
            op, [&](OpOperand &from, Value to) { connect(from.get(), to); }))
      return;
    if (Function *callee = semantics.functions.getInternalCallee(op)) {
      Block &body = callee->op.front();
      for (auto [from, to] : llvm::zip(
               cast<CallOpInterface>(op).getArgOperands(), body.getArguments()))
        connect(from, to);
      for (auto [from, to] :
           llvm::zip(body.getTerminator()->getOperands(), op->getResults()))
        connect(from, to);
    } else if (Function *other = semantics.functions.getCallee(op)) {
      addStrided(op->getResults(), other->op.getResultTypes());
    } else if (isa<TakeOp>(op)) {
      connect(op->getOperand(0), op->getResult(0));
    } else if (isHidden(op)) {
      SmallVector<Value> defined = getEntryArguments(op);
      llvm::append_range(defined, op->getResults());
      addStrided(defined, ValueRange(defined));
    } else if (isa<bufferization::ToTensorOp>(op)) {
      addStrided(op->getResults(), op->getOperandTypes());
    }
    for (OpOperand &operand : op->getOpOperands())
      for (auto alias : semantics.getAliases(operand))
        if (alias.relation == bufferization::BufferRelation::Equivalent)
          connect(operand.get(), alias.value);
        else
          pending.push_back(alias.value);
  };
  for (Function &function : semantics.functions.withWork()) {
    if (!function.isInternal)
      addStrided(function.op.getArguments(), function.op.getArgumentTypes());
    walkAhead(function.op, visit);
  }

  if (pending.empty())
    return {};
  DenseMap<Value, SmallVector<Value, 1>> targets;
  for (auto [from, to] : edges)
    targets[from].push_back(to);
  DenseSet<Value> strided;
  while (!pending.empty())
    if (Value value = pending.pop_back_val(); strided.insert(value).second)
      llvm::append_range(pending, targets.lookup(value));
  return strided;
}
