// Partial bufferization. The stages would recognize an op that has to stay on
// tensors, and rewrite it. So it is hidden from them until the last one.

#include "Steps.h"

#include "Verify.h"
#include "braid/transforms/support/Completion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// Decides what stays on tensors, and changes nothing.
class Selector {
public:
  Selector(Operation *root, const BufferizeOptions &options)
      : root(root), options(options) {
    selection.isAnchored = isa<FunctionOpInterface>(root);
  }

  LogicalResult run();

  Selection selection;
  /// Outer ops come first.
  SetVector<Operation *> staying;

private:
  bool isLeftOut(Operation *op) const;
  void selectFunctions();
  bool mustStay(Operation *op);
  bool sharesWithStayingOp(scf::ForallOp op);

  Operation *root;
  const BufferizeOptions &options;
  SymbolTableCollection symbols;
};
} // namespace

static bool isFunctionOfTensors(Type type) {
  return isa<FunctionType>(type) &&
         type.walk([](TensorType) { return WalkResult::interrupt(); })
             .wasInterrupted();
}

static bool isTaskValueOfTensor(Type type) {
  return getPayload(type) != type && isa<TensorType>(getPayload(type));
}

/// The types that enter and leave `op` and its regions.
static SmallVector<Type> getInterfaceTypes(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  for (Value value : getDefinedValues(op))
    types.push_back(value.getType());
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    llvm::append_range(types, function.getArgumentTypes());
    llvm::append_range(types, function.getResultTypes());
  }
  return types;
}

/// The stages have to see when such an op runs, or where it leads.
static bool canHide(Operation *op) {
  return !isa<AwaitOpInterface, TaskOpInterface>(op) && !isAsynchronous(op) &&
         !op->getNumSuccessors() && !op->hasTrait<OpTrait::SymbolTable>() &&
         llvm::none_of(getInterfaceTypes(op), isTaskValueOfTensor);
}

static bool isUnknownReturn(Operation *op) {
  return isa_and_present<FunctionOpInterface>(op->getParentOp()) &&
         !op->getNextNode() && !op->getNumSuccessors() &&
         !op->hasTrait<OpTrait::ReturnLike>() &&
         llvm::any_of(op->getOperands(), holdsTensor);
}

bool Selector::isLeftOut(Operation *op) const {
  if (isa<FunctionOpInterface>(op))
    return selection.isAnchored ||
           (!isa<async::FuncOp>(op) &&
            (!options.bufferizeFunctionBoundaries || !options.isOpAllowed(op)));
  return !options.isOpAllowed(op) ||
         (options.allowUnknownOps && hasTensors(op) && !canBufferize(op));
}

/// A function value may go anywhere, so either all of their types change or
/// none does.
void Selector::selectFunctions() {
  SmallVector<Operation *> addressed;
  selection.keepsFunctionTypes = selection.isAnchored;
  root->walk([&](Operation *op) {
    if (isa<FunctionOpInterface>(op) && isLeftOut(op))
      selection.keptFunctions.insert(op);
    if (options.allowUnknownOps && isUnknownReturn(op))
      selection.keptFunctions.insert(op->getParentOp());
    if (selection.isAnchored ||
        llvm::none_of(getInterfaceTypes(op), isFunctionOfTensors))
      return;
    selection.keepsFunctionTypes |= isLeftOut(op);
    if (auto address = dyn_cast<func::ConstantOp>(op)) {
      addressed.push_back(
          symbols.lookupNearestSymbolFrom(op, address.getValueAttr()));
      selection.keepsFunctionTypes |= isLeftOut(addressed.back());
    }
  });
  if (selection.keepsFunctionTypes)
    selection.keptFunctions.insert_range(addressed);
}

/// A `to_tensor` of a whole shared output would read what other threads write.
bool Selector::sharesWithStayingOp(scf::ForallOp op) {
  SetVector<Value> wholes;
  wholes.insert_range(op.getRegionOutArgs());
  for (size_t i = 0; i < wholes.size(); ++i) {
    for (Operation *user : wholes[i].getUsers()) {
      if (user->hasTrait<OpTrait::IsTerminator>())
        user = user->getParentOp();
      if (user->getParentOp() == op.getTerminator())
        continue;
      if (mustStay(user))
        return true;
      if (!isa<tensor::ExtractSliceOp>(user))
        wholes.insert_range(
            llvm::make_filter_range(getDefinedValues(user), isTensor));
    }
  }
  return false;
}

bool Selector::mustStay(Operation *op) {
  Operation *parent = op->getParentOp();
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    if (isa<Value>(call.getCallableForCallee()) || selection.isAnchored)
      return selection.keepsFunctionTypes;
    if (Operation *callee = resolveDirectCall(op, symbols);
        isa_and_present<FunctionOpInterface>(callee))
      return selection.keptFunctions.contains(callee);
  }
  // These are parts of the op around them.
  if (isa<FunctionOpInterface>(parent) && op->hasTrait<OpTrait::ReturnLike>())
    return selection.keptFunctions.contains(parent);
  if (parent->hasTrait<OpTrait::IsTerminator>() &&
      !op->getBlock()->mightHaveTerminator())
    return staying.contains(parent->getParentOp());
  if (isa<vector::MaskOp>(parent) && parent->getNumResults() &&
      hasTensors(parent))
    return staying.contains(parent);
  if (op->hasTrait<OpTrait::IsTerminator>() && !op->getNumSuccessors() &&
      !isa<FunctionOpInterface>(parent))
    return staying.contains(parent);

  // These would change or read the symbols beside the function.
  if (selection.isAnchored && isa<arith::ConstantOp, SymbolUserOpInterface>(op))
    return true;
  // A `to_buffer` of a whole shared output may have to copy all of it.
  if (isa<tensor::ExtractSliceOp>(op))
    if (auto whole = dyn_cast<BlockArgument>(op->getOperand(0)))
      if (Operation *owner = whole.getOwner()->getParentOp();
          isa<scf::ForallOp>(owner) && staying.contains(owner))
        return true;
  if (auto forall = dyn_cast<scf::ForallOp>(op);
      forall && sharesWithStayingOp(forall))
    return true;
  return isLeftOut(op) &&
         !isa_and_present<bufferization::BufferizationDialect>(
             op->getDialect()) &&
         canHide(op);
}

LogicalResult Selector::run() {
  selectFunctions();
  auto visit = [&](Operation *op) -> WalkResult {
    if (isa_and_present<InternalDialect>(op->getDialect()))
      return op->emitOpError(
          "is the bufferizer's own, and cannot be in its input");
    bool isFunction = isa<FunctionOpInterface>(op);
    if (!isFunction && !hasTensors(op))
      return WalkResult::advance();
    if (!isFunction && !op->getParentOfType<FunctionOpInterface>())
      selection.isPartial |= isLeftOut(op);
    if (isFunction ? !selection.keptFunctions.contains(op)
                   : !isExecuted(op) || !mustStay(op))
      return WalkResult::advance();

    selection.isPartial = true;
    SmallVector<Type> types = getInterfaceTypes(op);
    if (llvm::any_of(types, isTaskValueOfTensor) ||
        ((isAsynchronous(op) || isa<async::FuncOp>(op)) &&
         llvm::any_of(types, llvm::IsaPred<TensorType>)))
      return op->emitOpError(
          "cannot stay on tensors, as asynchronous work uses them; bufferize "
          "the whole module, with its function boundaries");
    if (isFunction)
      return WalkResult::advance();
    staying.insert(op);
    return success(llvm::all_of(types, [&](Type type) {
      return succeeded(verifyType(op, type, options));
    }));
  };
  return failure(root->walk<WalkOrder::PreOrder>(visit).wasInterrupted());
}

/// The operands that a result may be a view of, once `op` has been bufferized.
/// Those that it writes are copied then, as they come in read-only.
static SmallVector<int32_t>
findViewedOperands(Operation *op, const bufferization::AnalysisState &state) {
  bufferization::BufferizableOpInterface model = getModel(op);
  bool passesOn = passesTensorsThroughRegions(op);
  bool computes = isa<DestinationStyleOpInterface>(op) ||
                  op->hasTrait<OpTrait::Elementwise>();
  SmallVector<int32_t> viewed;
  for (OpOperand &operand : op->getOpOperands())
    if (op->getNumResults() && isTensor(operand.get()) &&
        (passesOn ||
         (model ? !model.bufferizesToMemoryWrite(operand, state) &&
                      model.getAliasingValues(operand, state).getNumAliases()
                : !computes || isa<arith::SelectOp>(op))))
      viewed.push_back(static_cast<int32_t>(operand.getOperandNumber()));
  return viewed;
}

template <typename OpTy>
static void hide(Operation *op, ArrayRef<int32_t> viewed) {
  OpBuilder builder(op);
  SmallVector<Value> arguments = getEntryArguments(op);
  Operation *hidden =
      OpTy::create(builder, op->getLoc(), op->getResultTypes(),
                   op->getOperands(), op->getName().getIdentifier(),
                   op->getPropertiesAsAttribute(), op->getRawDictionaryAttrs(),
                   TypeAttr::get(builder.getFunctionType(op->getOperandTypes(),
                                                         op->getResultTypes())),
                   builder.getTypeArrayAttr(ValueRange(arguments)),
                   builder.getDenseI32ArrayAttr(viewed), op->getNumRegions());
  for (auto [from, to] :
       llvm::zip_equal(op->getRegions(), hidden->getRegions()))
    to.takeBody(from);
  op->replaceAllUsesWith(hidden);
  op->erase();
}

/// A quicker test than a `Selector`, for the runs that leave nothing out.
static bool mayBePartial(Operation *root, const BufferizeOptions &options) {
  auto visit = [&](Operation *op) {
    return WalkResult(success(options.isOpAllowed(op)));
  };
  return options.allowUnknownOps || !options.bufferizeFunctionBoundaries ||
         isa<FunctionOpInterface>(root) || root->walk(visit).wasInterrupted();
}

FailureOr<Selection>
bufferize::hideStayingOps(Operation *module, const BufferizeOptions &options) {
  if (!mayBePartial(module, options))
    return Selection();
  Selector selector(module, options);
  if (failed(selector.run()))
    return failure();

  // A model may look at the ops around its own.
  bufferization::AnalysisState state(options);
  auto viewed = llvm::map_to_vector(selector.staying, [&](Operation *op) {
    return findViewedOperands(op, state);
  });
  for (auto [op, operands] : llvm::zip_equal(selector.staying, viewed)) {
    if (!op->getNextNode() && op->mightHaveTrait<OpTrait::IsTerminator>())
      hide<HiddenExitOp>(op, operands);
    else
      hide<HiddenOp>(op, operands);
  }
  return std::move(selector.selection);
}
