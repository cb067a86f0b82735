#include "braid/transforms/bufferize/ir/Ops.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

#include "braid/transforms/bufferize/ir/Dialect.cpp.inc"
#include "braid/transforms/bufferize/ir/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "braid/transforms/bufferize/ir/Attributes.cpp.inc"

#define GET_OP_CLASSES
#include "braid/transforms/bufferize/ir/Ops.cpp.inc"

void InternalDialect::initialize() {
  addAttributes<ConventionAttr>();
  addOperations<
#define GET_OP_LIST
#include "braid/transforms/bufferize/ir/Ops.cpp.inc"
      >();
}

static LogicalResult verifyConvention(FunctionOpInterface function,
                                      ConventionAttr convention) {
  if (!function.getFunctionBody().hasOneBlock())
    return function.emitOpError("is internal, so it needs exactly one block");
  int64_t numArguments = function.getNumArguments();
  auto verify = [&](DenseI64ArrayAttr list, bool isByResult) {
    return !list ||
           ((!isByResult || list.size() == function.getNumResults()) &&
            llvm::all_of(list.asArrayRef(), [&](int64_t index) {
              return index >= (isByResult ? -1 : 0) && index < numArguments;
            }));
  };
  if (verify(convention.getWrites(), false) &&
      verify(convention.getIgnores(), false) &&
      verify(convention.getReturns(), true) &&
      verify(convention.getViews(), true))
    return success();
  return function.emitOpError("has ")
         << numArguments << " argument(s) and " << function.getNumResults()
         << " result(s), which do not fit " << convention;
}

LogicalResult InternalDialect::verifyOperationAttribute(Operation *op,
                                                        NamedAttribute attr) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  auto convention = dyn_cast<ConventionAttr>(attr.getValue());
  if (attr.getName() == conventionName && function && convention)
    return verifyConvention(function, convention);
  if (attr.getName() == stageName && isa<ModuleOp>(op) &&
      isa<StringAttr>(attr.getValue()))
    return success();
  return op->emitOpError("cannot have the attribute ") << attr.getName();
}

LogicalResult DestinationOp::verify() {
  if (!getResult().hasOneUse())
    return emitOpError("must have exactly one use");
  return success();
}

static LogicalResult verifyHoldsMemory(Operation *op, Value value) {
  if (holdsTensor(value) || holdsBuffer(value))
    return success();
  return op->emitOpError("needs a tensor, a memref or a task value of one, but "
                         "got ")
         << value.getType();
}

LogicalResult GiveOp::verify() {
  Type from = getPayload(getSource().getType()), to = getPayload(getType());
  if (failed(verifyHoldsMemory(*this, getSource())) ||
      failed(verifyHoldsMemory(*this, getResult())))
    return failure();
  if (isTaskValue(getSource()) != isTaskValue(getResult()) ||
      getElementTypeOrSelf(from) != getElementTypeOrSelf(to) ||
      failed(verifyCompatibleShape(from, to)))
    return emitOpError("may change only the layout and the memory space");
  return success();
}

LogicalResult TakeOp::verify() {
  if (!getSource().hasOneUse())
    return emitOpError("must be the only user of its operand");
  return verifyHoldsMemory(*this, getSource());
}

LogicalResult AllocOp::verify() {
  if (getSizes().size() != getType().getNumDynamicDims())
    return emitOpError("needs ") << getType().getNumDynamicDims()
                                 << " size(s), but got " << getSizes().size();
  return success();
}

OpBuilder bufferize::getBuilderBefore(Operation *op) {
  // The region of a terminator, as in scf.forall, admits only its own ops.
  Operation *parent = op->getParentOp();
  bool isRestricted = parent->hasTrait<OpTrait::IsTerminator>() &&
                      !op->getBlock()->mightHaveTerminator();
  return OpBuilder(isRestricted ? parent : op);
}

TakeOp bufferize::take(Value value) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto op = TakeOp::create(builder, value.getLoc(), value, ReasonAttr());
  value.replaceAllUsesExcept(op, op);
  return op;
}

SmallVector<Value> bufferize::getViewedByHidden(HiddenOp op) {
  SmallVector<Value> values;
  for (int32_t index : op.getViewed())
    values.push_back(op->getOperand(index));
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty() && isa<HiddenExitOp>(block.back()))
        llvm::append_range(values, block.back().getOperands());
  return values;
}

SmallVector<Value> bufferize::getEntryArguments(Operation *op) {
  SmallVector<Value> arguments;
  for (Region &region : op->getRegions())
    llvm::append_range(arguments, region.getArguments());
  return arguments;
}

StringRef bufferize::describe(Reason reason) {
  switch (reason) {
  case Reason::DestinationInUse:
    return "its destination has another use";
  case Reason::Snapshot:
    return "the memory behind the tensor may change";
  case Reason::KeptMemRef:
    return "the program keeps this memref";
  case Reason::Result:
    return "the caller owns each result";
  case Reason::Argument:
    return "the callee takes over this argument";
  case Reason::AsyncArgument:
    return "the function goes on after the call has returned";
  case Reason::BlockArgument:
    return "each block owns the tensors that it receives";
  case Reason::RegionResult:
    return "a region of several blocks owns its results";
  case Reason::DetachedTask:
    return "the task is not awaited in the block that starts it, or a check "
           "comes before the await";
  case Reason::TaskValue:
    return "a task value that is passed on owns its buffer";
  case Reason::ReadOnly:
    return "the tensor is read-only";
  case Reason::Borrowed:
    return "the function only borrows the tensor; an argument marked "
           "bufferization.writable may change";
  case Reason::MayAlias:
    return "the tensor may share its buffer with another";
  case Reason::OtherOperand:
    return "the op uses the same buffer through another operand";
  case Reason::NextIteration:
    return "the next iteration needs the same tensor";
  case Reason::StillNeeded:
    return "the old contents are still needed";
  case Reason::BufferInUse:
    return "a task, memref or merged value still uses the buffer";
  case Reason::BranchResult:
    return "the branch may or may not pick a buffer that stays in use";
  case Reason::SharedInit:
    return "many carried tensors start as this one";
  case Reason::SliceMoves:
    return "the slice may not come back to where it was taken from";
  case Reason::SliceOverlaps:
    return "the slice may overlap the place that it goes to";
  case Reason::SliceOverwritten:
    return "the tensor that the slice lies in is updated";
  case Reason::ParallelInsertion:
    return "another insertion may overwrite the slice first";
  case Reason::NewTensor:
    return "no buffer can be lent to a parallel or unknown region, a recursive "
           "function, or a task that may outlive its block";
  case Reason::MovesElements:
    return "the op moves elements between tensors";
  case Reason::Layout:
    return "the layout or memory space differs from the one needed here";
  case Reason::AllocatingOp:
    return "the op allocates its own result";
  case Reason::NoSpare:
    return "no spare buffer is at hand on this path";
  case Reason::Growth:
    return "the buffer grows when it is too small";
  case Reason::StaysTensor:
    return "the tensor comes from an op or a signature that stays on tensors";
  }
  llvm_unreachable("every reason has a case");
}
