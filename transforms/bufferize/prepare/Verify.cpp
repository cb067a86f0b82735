#include "Verify.h"

#include "Normalize.h"
#include "Steps.h"
#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

LogicalResult bufferize::verifyType(Operation *op, Type type,
                                    const BufferizeOptions &options) {
  Type payload = getPayload(type);
  if (auto tensor = dyn_cast<TensorType>(payload)) {
    auto ranked = dyn_cast<RankedTensorType>(tensor);
    Attribute encoding = ranked ? ranked.getEncoding() : nullptr;
    if (encoding && encoding.getDialect().getNamespace() == "sparse_tensor")
      return op->emitOpError("cannot be bufferized: ")
             << type << " is sparse; run --sparsification first";
    if (!BaseMemRefType::isValidElementType(tensor.getElementType()))
      return op->emitOpError("cannot be bufferized: no memref holds ")
             << tensor.getElementType();
    if (!encoding)
      return success();
    // The options may make a memory space of the encoding.
    return success(
        MemRefType::getChecked(
            [&] {
              return op->emitOpError("cannot be bufferized: ") << type << ": ";
            },
            ranked.getShape(), ranked.getElementType(),
            MemRefLayoutAttrInterface(),
            options.defaultMemorySpaceFn(tensor).value_or(Attribute())) !=
        nullptr);
  }
  auto isTensor = [](TensorType) { return WalkResult::interrupt(); };
  if (payload != type && payload.walk(isTensor).wasInterrupted())
    return op->emitOpError("cannot be bufferized: ")
           << type << " holds a tensor inside another type";
  return success();
}

/// A block without a terminator may be a graph, unless a terminator holds it.
static bool isOrdered(Operation *op) {
  return op->getBlock()->mightHaveTerminator() ||
         op->getParentOp()->hasTrait<OpTrait::IsTerminator>();
}

/// In a graph, an op may come before the definition of its operand.
static bool usesLaterValue(Operation *op) {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    Operation *source = operand.getDefiningOp();
    if (!source || !(isHidden(source->getParentOp()) ||
                     mayBeGraphRegion(*source->getParentRegion())))
      return false;
    Operation *user = source->getBlock()->findAncestorOpInBlock(*op);
    return user && !source->isBeforeInBlock(user);
  });
}

bool bufferize::isExecuted(Operation *op) {
  return op->getParentOfType<FunctionOpInterface>() && isOrdered(op);
}

SmallVector<Value> bufferize::getDefinedValues(Operation *op) {
  SmallVector<Value> defined(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(defined, block.getArguments());
  return defined;
}

bool bufferize::hasTensors(Operation *op) {
  return llvm::any_of(op->getOperands(), holdsTensor) ||
         llvm::any_of(op->getResults(), holdsTensor) ||
         passesTensorsThroughRegions(op);
}

/// These have a model, but it takes only whole tensors for a select, and makes
/// a view of a cast even if the elements change their size.
static bool computesElements(Operation *op) {
  if (isa<arith::SelectOp>(op))
    return isTensor(op->getOperand(0));
  return isa<arith::IndexCastOp>(op) &&
         !getElementTypeOrSelf(op->getOperand(0)).isInteger(64) &&
         !getElementTypeOrSelf(op->getResult(0)).isInteger(64);
}

bool bufferize::canBufferize(Operation *op) {
  if (isa<FunctionOpInterface>(op))
    return true;
  // An unregistered op may be a symbol table, which would hide a global.
  if (isa<arith::ConstantOp>(op) && !SymbolTable::getNearestSymbolTable(op))
    return false;
  if (!isExecuted(op) || computesElements(op))
    return false;
  if (isHidden(op) || hasNormalForm(op) || isSignCast(op) || isTaskCast(op))
    return true;
  if (getModel(op))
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

FailureOr<Contents>
bufferize::verifyBufferizable(Operation *module,
                              const BufferizeOptions &options,
                              const Selection &selection) {
  Contents contents;
  bool isValid = true;
  walkAhead<WalkOrder::PreOrder>(module, [&](Operation *op) {
    if (isa_and_present<InternalDialect>(op->getDialect()) &&
        !(selection.isPartial && isHidden(op))) {
      op->emitOpError("is the bufferizer's own, and cannot be in its input");
      isValid = false;
    }
    // No stage looks at what is outside functions.
    if (selection.isPartial && !isa<FunctionOpInterface>(op) &&
        !op->getParentOfType<FunctionOpInterface>() &&
        (options.allowUnknownOps || !options.isOpAllowed(op)))
      return WalkResult::advance();
    contents.hasMemRefs |= isMemRefSource(op);
    contents.hasAsynchronousOps |= !op->getResults().empty() &&
                                   !isa<TaskOpInterface>(op) &&
                                   isAsynchronous(op);
    for (Region &region : op->getRegions())
      if (llvm::hasNItemsOrMore(region, 2))
        contents.graphs.push_back(&region);

    for (Value value : getDefinedValues(op))
      if (failed(verifyType(op, value.getType(), options))) {
        isValid = false;
        return WalkResult::skip();
      }
    if (!hasTensors(op) || (canBufferize(op) && !usesLaterValue(op)))
      return WalkResult::advance();

    isValid = false;
    InFlightDiagnostic error = op->emitOpError("cannot be bufferized: ");
    if (!op->getParentOfType<FunctionOpInterface>())
      error << "it has tensors but is in no function";
    else if (!isOrdered(op))
      error << "it has tensors but its block has no terminator, so no order of "
               "execution";
    else if (usesLaterValue(op))
      error << "it has tensors and uses a value before its definition";
    else if (isa<arith::ConstantOp>(op))
      error << "an unregistered op around it may hide its global; set "
               "allow-unknown-ops";
    else if (op->getNumSuccessors())
      error << "it branches with tensors but has no BranchOpInterface";
    else if (getModel(op) && op->getNumRegions())
      error << "tensors pass through a region of several blocks";
    else if (op->hasTrait<OpTrait::Elementwise>())
      error << "it has no form on buffers; run --convert-elementwise-to-linalg "
               "first, as --braid-pipeline does";
    else
      error << "it has tensors but no BufferizableOpInterface; register a "
               "model for it, lower it first, or set allow-unknown-ops";
    return WalkResult::skip();
  });
  if (!isValid)
    return failure();
  std::reverse(contents.graphs.begin(), contents.graphs.end());
  return contents;
}
