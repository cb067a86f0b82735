#include "Restoring.h"

#include "braid/transforms/bufferize/ir/Masks.h"
#include "braid/transforms/bufferize/ir/Ops.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::ToBufferOp;

namespace {
class Restorer {
public:
  void restoreDefinitions(ValueRange values, TypeRange types);

  template <typename OpTy>
  void restoreDefinitions(OpTy op) {
    restoreDefinitions(op.getResults(), op.getSignature().getResults());
    restoreDefinitions(
        getEntryArguments(op),
        llvm::to_vector(
            op.getArgumentTypes().template getAsValueRange<TypeAttr>()));
  }

  template <typename OpTy>
  void restoreOp(OpTy op);

  SetVector<Operation *> toBuffers;

private:
  Value getTensor(OpOperand &operand, Type type);
};
} // namespace

void Restorer::restoreDefinitions(ValueRange values, TypeRange types) {
  for (auto [value, type] : llvm::zip(values, types)) {
    Type buffer = value.getType();
    value.setType(type);
    if (buffer == type || value.use_empty())
      continue;
    OpBuilder builder(value.getContext());
    builder.setInsertionPointAfterValue(value);
    auto toBuffer = ToBufferOp::create(builder, value.getLoc(), buffer, value,
                                       /*read_only=*/true);
    value.replaceAllUsesExcept(toBuffer, toBuffer);
    toBuffers.insert(toBuffer);
  }
}

Value Restorer::getTensor(OpOperand &operand, Type type) {
  Value buffer = operand.get();
  if (buffer.getType() == type)
    return buffer;
  if (Operation *source = buffer.getDefiningOp();
      toBuffers.contains(source) && source->getOperand(0).getType() == type)
    return source->getOperand(0);

  Operation *user = operand.getOwner();
  OpBuilder builder = getBuilderBefore(user);
  auto toTensor =
      bufferization::ToTensorOp::create(builder, user->getLoc(), type, buffer);
  toTensor.setRestrict(true);
  return toTensor;
}

template <typename OpTy>
void Restorer::restoreOp(OpTy op) {
  OperationState state(op.getLoc(), op.getOpName());
  for (auto [operand, type] :
       llvm::zip_equal(op->getOpOperands(), op.getSignature().getInputs()))
    state.operands.push_back(getTensor(operand, type));
  state.addTypes(op->getResultTypes());
  state.addAttributes(op.getOpAttributes().getValue());
  state.propertiesAttr = op.getOpPropertiesAttr();
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  op->replaceAllUsesWith(OpBuilder(op).create(state));
  op.erase();
}

void bufferize::restoreHiddenOps(Function &function) {
  SmallVector<Operation *> hidden;
  function.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isHidden(op))
      hidden.push_back(op);
  });

  // With all definitions first, a tensor goes from one such op to the next as
  // it did, whatever the order of their blocks.
  Restorer restorer;
  if (function.keepsSignature)
    restorer.restoreDefinitions(function.op.getArguments(),
                                function.op.getArgumentTypes());
  for (Operation *op : hidden)
    TypeSwitch<Operation *>(op).Case<HiddenOp, HiddenExitOp>(
        [&](auto known) { restorer.restoreDefinitions(known); });
  for (Operation *op : hidden)
    TypeSwitch<Operation *>(op).Case<HiddenOp, HiddenExitOp>(
        [&](auto known) { restorer.restoreOp(known); });
  for (Operation *op : restorer.toBuffers)
    if (op->use_empty())
      op->erase();
  function.op->walk(clearMask);
}
