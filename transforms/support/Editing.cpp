#include "braid/transforms/support/Editing.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

Value braid::castIfNeeded(OpBuilder &builder, Location loc, Value value,
                          Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(builder, loc, type, value)
      .getResult(0);
}

Operation *braid::withResultTypes(Operation *op, TypeRange types) {
  Operation *replacement = OpBuilder(op).insert(
      Operation::create(op->getLoc(), op->getName(), types, op->getOperands(),
                        op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
                        op->getSuccessors(), op->getNumRegions()));
  for (auto [to, from] :
       llvm::zip_equal(replacement->getRegions(), op->getRegions()))
    to.takeBody(from);
  return replacement;
}

Operation *braid::appendResults(Operation *op, TypeRange types) {
  SmallVector<Type> all(op->getResultTypes());
  llvm::append_range(all, types);
  Operation *replacement = withResultTypes(op, all);
  growSegment(replacement, "resultSegmentSizes", /*isLast=*/true,
              static_cast<int64_t>(types.size()));
  op->replaceAllUsesWith(replacement->getResults().drop_back(types.size()));
  op->erase();
  return replacement;
}

void braid::growSegment(Operation *op, StringRef name, bool isLast,
                        int64_t growth) {
  auto old = growth ? op->getAttrOfType<DenseI32ArrayAttr>(name) : nullptr;
  if (!old)
    return;
  SmallVector<int32_t> sizes(old.asArrayRef());
  (isLast ? sizes.back() : sizes.front()) += static_cast<int32_t>(growth);
  op->setAttr(name, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

Block *braid::splitEdge(BlockOperand &edge) {
  Operation *terminator = edge.getOwner();
  Block *target = edge.get();
  OpBuilder builder(terminator);
  Block *middle = builder.createBlock(target);
  SmallVector<Value> arguments;
  if (auto branch = dyn_cast<BranchOpInterface>(terminator)) {
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getOperandNumber());
    for (BlockArgument produced :
         target->getArguments().take_front(operands.getProducedOperandCount()))
      arguments.push_back(
          middle->addArgument(produced.getType(), produced.getLoc()));
    llvm::append_range(arguments, operands.getForwardedOperands());
    operands.getMutableForwardedOperands().clear();
  }
  cf::BranchOp::create(builder, terminator->getLoc(), target, arguments);
  edge.set(middle);
  return middle;
}
