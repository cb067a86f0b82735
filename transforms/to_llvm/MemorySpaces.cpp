#include "braid/dialect/arrays/ArrayOps.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;

/// The same type in the default space. Null unless it is in a numbered one.
static Type withoutSpace(Type type) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  if (!buffer || !isa_and_present<IntegerAttr>(buffer.getMemorySpace()))
    return {};
  if (auto ranked = dyn_cast<MemRefType>(type))
    return MemRefType(MemRefType::Builder(ranked).setMemorySpace({}));
  return UnrankedMemRefType::get(buffer.getElementType(), Attribute());
}

static void castBuffers(Operation *op) {
  OpBuilder builder(op);
  for (OpOperand &operand : op->getOpOperands())
    if (Type plain = withoutSpace(operand.get().getType()))
      operand.set(memref::MemorySpaceCastOp::create(builder, op->getLoc(),
                                                    plain, operand.get()));
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    Type type = result.getType(), plain = withoutSpace(type);
    if (!plain)
      continue;
    result.setType(plain);
    auto cast =
        memref::MemorySpaceCastOp::create(builder, op->getLoc(), type, result);
    result.replaceAllUsesExcept(cast, cast);
  }
}

LogicalResult braid::castMemorySpaces(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([](Operation *op) {
    // On a device, the spaces differ.
    if (op->getName().getStringRef() == "gpu.module")
      return WalkResult::skip();
    if (isa<memref::DeallocOp,
#define GET_OP_LIST
#include "braid/dialect/arrays/ArrayOps.cpp.inc"
            >(op))
      castBuffers(op);
    return WalkResult::advance();
  });
  return success();
}
