#include "Families.h"

#include "ControlFlow.h"
#include "Markers.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

SmallVector<Value> bufferize::getViewedValues(OpResult result) {
  Operation *op = result.getOwner();
  if (!holdsBuffer(result) || isTaken(result) || isa<CallOpInterface>(op) ||
      getMarker(op) != Marker::None)
    return {};
  SmallVector<Value> values(op->getOperands());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.mightHaveTerminator())
        llvm::append_range(values, block.getTerminator()->getOperands());
  llvm::erase_if(values, std::not_fn(holdsBuffer));
  SmallVector<Value> alike = llvm::filter_to_vector(values, [&](Value value) {
    return getElementTypeOrSelf(value) == getElementTypeOrSelf(result);
  });
  return alike.empty() ? values : alike;
}

static bool isOwnAllocation(Operation *op) {
  return getMarker(op) == Marker::Take ||
         (isa<memref::AllocOp>(op) && getNote(op) &&
          !isTaken(op->getResult(0)));
}

static MemRefType mergeHandleType(MemRefType known, Value allocation) {
  auto type = cast<BaseMemRefType>(getPayload(allocation.getType()));
  auto ranked = dyn_cast<MemRefType>(type);
  if (ranked && ranked.hasStaticShape() && ranked.getLayout().isIdentity() &&
      (!known || known == ranked))
    return ranked;
  return MemRefType::get({ShapedType::kDynamic}, type.getElementType(),
                         AffineMap(), type.getMemorySpace());
}

Families::Families(Functions &functions) {
  llvm::IntEqClasses classes;
  auto getId = [&](Value value) {
    unsigned id = families.try_emplace(value, families.size()).first->second;
    classes.grow(id + 1);
    return id;
  };
  auto join = [&](Value a, Value b) {
    if (holdsBuffer(a))
      classes.join(getId(a), getId(b));
  };

  SmallVector<Value> allocations, callResults;
  auto joinCall = [&](CallOpInterface call, Block &body) {
    DenseSet<unsigned> returned;
    for (auto [result, value] :
         llvm::zip(call->getResults(), body.getTerminator()->getOperands()))
      if (holdsBuffer(result)) {
        join(result, value);
        callResults.push_back(result);
      }
    for (Value value : body.getTerminator()->getOperands())
      returned.insert(classes.findLeader(getId(value)));
    SmallVector<std::pair<Value, Value>> passed;
    for (auto [operand, argument] :
         llvm::zip(call.getArgOperands(), body.getArguments()))
      if (returned.contains(classes.findLeader(getId(argument))))
        passed.emplace_back(operand, argument);
    for (auto [operand, argument] : passed)
      join(operand, argument);
  };
  for (Function &function : functions) {
    if (!function.hasWork)
      continue;
    walkAhead(function.op, [&](Operation *op) {
      if (forEachFlow(op,
                      [&](OpOperand &from, Value to) { join(from.get(), to); }))
        return;
      if (isOwnAllocation(op))
        allocations.push_back(op->getResult(0));
      else if (Function *callee = functions.getInternalCallee(op))
        joinCall(cast<CallOpInterface>(op), callee->op.front());
      for (OpResult result : op->getResults())
        for (Value viewed : getViewedValues(result))
          join(viewed, result);
    });
  }

  llvm::for_each(allocations, getId);
  classes.compress();
  for (auto &[value, id] : families)
    id = classes[id];
  for (Value allocation : allocations) {
    MemRefType &type = types[families.at(allocation)];
    type = mergeHandleType(type, allocation);
  }
  for (Value value : llvm::concat<Value>(allocations, callResults))
    for (Operation *op = value.getDefiningOp();
         op && allocatingOps.insert({families.at(value), op}).second;)
      op = op->getParentOp();
}

std::optional<unsigned> Families::lookup(Value value) const {
  auto found = families.find(value);
  if (found == families.end() || !types.contains(found->second))
    return std::nullopt;
  return found->second;
}
