#include "braid/transforms/support/MemRefUses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::braid;

bool braid::isPlainData(Type type) {
  return type.isIntOrIndexOrFloat() ||
         isa<ComplexType, TensorType, VectorType>(type);
}

bool braid::onlyViews(Operation *op) {
  return op->getNumResults() && holdsBuffer(op->getResult(0)) &&
         (isa<ViewLikeOpInterface>(op) ||
          (!op->getNumRegions() && isMemoryEffectFree(op) &&
           op->getNumResults() == 1));
}

/// The bufferizer's own output tells buffers apart in this way.
static bool isComparedAtOnce(Operation *address) {
  Operation *next = address->getNextNode();
  if (isa_and_present<memref::ExtractAlignedPointerAsIndexOp>(next))
    next = next->getNextNode();
  return isa_and_present<arith::CmpIOp>(next) &&
         llvm::all_of(address->getUsers(),
                      [&](Operation *user) { return user == next; });
}

bool braid::hides(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<memref::ExtractAlignedPointerAsIndexOp>(user))
    return !isComparedAtOnce(user);
  if (auto store = dyn_cast<memref::StoreOp>(user))
    return &use == &store.getValueMutable();
  if (auto store = dyn_cast<affine::AffineWriteOpInterface>(user))
    return use.get() == store.getValueToStore();
  return isa<affine::AffineDmaStartOp, memref::DmaStartOp>(user) ||
         (isa<UnrealizedConversionCastOp>(user) && !onlyViews(user)) ||
         llvm::any_of(user->getResults(), [](Value result) {
           return !isPlainData(result.getType()) && !holdsBuffer(result);
         });
}

bool braid::isFunctionArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

unsigned braid::getArgumentNumber(OpOperand &operand) {
  OperandRange arguments =
      cast<CallOpInterface>(operand.getOwner()).getArgOperands();
  return arguments.empty()
             ? ~0U
             : operand.getOperandNumber() - arguments.getBeginOperandIndex();
}

bool braid::declaresEffects(Operation *op) {
  return isa<MemoryEffectOpInterface>(op) ||
         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

/// MLIR's functions that print a memref come with no attributes.
bool braid::borrowsArgument(FunctionOpInterface callee, unsigned index) {
  return callee.getName().starts_with("printMemref") ||
         (index < callee.getNumArguments() &&
          callee.getArgAttr(
              index,
              bufferization::BufferizationDialect::kBufferAccessAttrName));
}

/// Any result beside the token is a handle that keeps the memref, and nothing
/// shows when a launch on the program's own stream ends.
bool braid::keepsBuffers(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  return (launch && launch.getAsyncObject()) ||
         op->getNumResults() >
             (cast<gpu::AsyncOpInterface>(op).getAsyncToken() ? 1 : 0);
}
