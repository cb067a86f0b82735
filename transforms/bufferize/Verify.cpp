#include "Prepare.h"

#include "Markers.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static LogicalResult verifyType(Operation *op, Type type) {
  Type payload = getPayload(type);
  if (auto tensor = dyn_cast<TensorType>(payload)) {
    auto ranked = dyn_cast<RankedTensorType>(tensor);
    if (ranked && ranked.getEncoding())
      return op->emitOpError("cannot be bufferized: ")
             << type << " has an encoding; lower or remove it first";
    if (!BaseMemRefType::isValidElementType(tensor.getElementType()))
      return op->emitOpError("cannot be bufferized: no memref holds ")
             << tensor.getElementType();
    return success();
  }
  auto isTensor = [](TensorType) { return WalkResult::interrupt(); };
  if (payload != type && payload.walk(isTensor).wasInterrupted())
    return op->emitOpError("cannot be bufferized: ")
           << type << " holds a tensor inside another type";
  return success();
}

/// An asynchronous function still reads its arguments after the call.
static bool returnsBeforeItEnds(FunctionOpInterface function) {
  return function->getName().getStringRef() == "async.func";
}

/// A block without a terminator may be a graph, unless a terminator holds it.
static bool isOrdered(Operation *op) {
  return op->getBlock()->mightHaveTerminator() ||
         op->getParentOp()->hasTrait<OpTrait::IsTerminator>();
}

static bool canBufferize(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return !returnsBeforeItEnds(function);
  if (!op->getParentOfType<FunctionOpInterface>() || !isOrdered(op))
    return false;
  if (auto poison = dyn_cast<ub::PoisonOp>(op))
    return isa<RankedTensorType>(poison.getType());
  if (getOwnModel(op))
    return llvm::all_of(op->getRegions(), [&](Region &region) {
      return region.getBlocks().size() < 2 || !passesTensorsThroughRegions(op);
    });
  // The parent of a terminator answers for it.
  return isa<async::AddToGroupOp, scf::ExecuteRegionOp, AwaitOpInterface,
             BranchOpInterface, CallOpInterface, TaskOpInterface>(op) ||
         ControlFlow::match(op) ||
         (op->hasTrait<OpTrait::IsTerminator>() && !op->getNumSuccessors() &&
          (!isa<FunctionOpInterface>(op->getParentOp()) ||
           op->hasTrait<OpTrait::ReturnLike>()));
}

LogicalResult bufferize::verifyBufferizable(Operation *module) {
  bool isValid = true;
  walkAhead<WalkOrder::PreOrder>(module, [&](Operation *op) {
    SmallVector<Value> defined(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(defined, block.getArguments());
    for (Value value : defined)
      if (failed(verifyType(op, value.getType()))) {
        isValid = false;
        return WalkResult::skip();
      }
    bool hasTensors = llvm::any_of(op->getOperands(), holdsTensor) ||
                      llvm::any_of(defined, holdsTensor) ||
                      passesTensorsThroughRegions(op);
    if (!hasTensors || canBufferize(op))
      return WalkResult::advance();

    isValid = false;
    InFlightDiagnostic error = op->emitOpError("cannot be bufferized: ");
    if (isa<FunctionOpInterface>(op))
      error << "it would use its tensors after it returns; use a function that "
               "starts a task instead";
    else if (!op->getParentOfType<FunctionOpInterface>())
      error << "it has tensors but is in no function";
    else if (!isOrdered(op))
      error << "it has tensors but its block has no terminator, so no order of "
               "execution";
    else if (getOwnModel(op))
      error << "tensors pass through a region of several blocks";
    else if (op->hasTrait<OpTrait::Elementwise>())
      error << "it has no form on buffers; run --convert-elementwise-to-linalg "
               "first, as --braid-pipeline does";
    else
      error << "it has tensors but no BufferizableOpInterface; register a "
               "model for it, or lower it first";
    return WalkResult::skip();
  });
  return success(isValid);
}
