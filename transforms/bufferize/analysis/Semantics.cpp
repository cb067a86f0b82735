#include "braid/transforms/bufferize/analysis/Semantics.h"

#include "braid/dialect/Ops.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::BufferizableOpInterface;
using bufferization::BufferRelation;

std::optional<ControlFlow> bufferize::matchGenericControlFlow(Operation *op) {
  return getModel(op) ? std::nullopt : ControlFlow::match(op);
}

BufferizableOpInterface bufferize::getModel(Operation *op) {
  if (isa<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
          scf::WhileOp, WhileOp, AwaitOpInterface, BranchOpInterface,
          CallOpInterface, FunctionOpInterface, TaskOpInterface>(op))
    return nullptr;
  // A terminator goes the way of its parent.
  if (op->hasTrait<OpTrait::IsTerminator>() && !getModel(op->getParentOp()))
    return nullptr;
  return dyn_cast<BufferizableOpInterface>(op);
}

bool bufferize::passesTensorsThroughRegions(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (llvm::any_of(block.getArguments(), holdsTensor) ||
          (block.mightHaveTerminator() &&
           llvm::any_of(block.back().getOperands(), holdsTensor)))
        return true;
  return false;
}

OpOperand *bufferize::getUpdatedOperand(Value value) {
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return nullptr;
  if (auto discard = dyn_cast<DiscardOp>(result.getOwner()))
    return &discard.getSourceMutable();
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(result.getOwner()))
    return writer.getTiedOpOperand(result);
  std::optional<ControlFlow> loop = matchGenericControlFlow(result.getOwner());
  if (!loop || loop->kind != ControlFlow::For)
    return nullptr;
  unsigned slot = result.getResultNumber();
  Value carried = loop->getBackEdge()[slot].get();
  while (carried != loop->getHead()[slot]) {
    OpOperand *operand = carried.getParentBlock() == &loop->getBlock(0)
                             ? getUpdatedOperand(carried)
                             : nullptr;
    if (!operand)
      return nullptr;
    carried = operand->get();
  }
  return &loop->getEntry()[slot];
}

/// Whether `op` has no model, and only gives its operand another name or type.
static bool isPlainView(Operation *op) {
  return isa<DestinationOp, DiscardOp>(op) || isSignCast(op);
}

/// Whether a write's mask only cuts its vector down to the size of the tensor,
/// as upstream's vectorizer has it.
static bool coversTensor(vector::TransferWriteOp op) {
  auto type = cast<RankedTensorType>(op.getShapedType());
  if (!op.getPermutationMap().isPermutation() ||
      op.getVectorType().isScalable() ||
      !llvm::all_of(op.getIndices(),
                    [](Value index) { return isZeroInteger(index); }))
    return false;
  SmallVector<OpFoldResult> limits;
  if (!op.getMask())
    limits = getAsIndexOpFoldResult(op.getContext(), type.getShape());
  else if (auto mask = op.getMask().getDefiningOp<vector::ConstantMaskOp>())
    limits = getAsIndexOpFoldResult(op.getContext(), mask.getMaskDimSizes());
  else if (auto mask = op.getMask().getDefiningOp<vector::CreateMaskOp>())
    limits = getAsOpFoldResult(mask.getOperands());
  if (!type.hasStaticShape() ||
      static_cast<int64_t>(limits.size()) != type.getRank())
    return false;
  return llvm::all_of(llvm::seq(type.getRank()), [&](int64_t lane) {
    unsigned dim = op.getPermutationMap().getDimPosition(lane);
    return op.getVectorType().getDimSize(lane) >= type.getDimSize(dim) &&
           getConstantIntValue(limits[dim]) >= type.getDimSize(dim);
  });
}

/// Upstream calls these outputs unread even if the op writes only some of them.
static bool leavesElements(OpOperand &output) {
  if (auto transfer = dyn_cast<vector::TransferWriteOp>(output.getOwner()))
    return transfer.getMask() || !transfer.getPermutationMap().isIdentity();
  auto op = dyn_cast<linalg::LinalgOp>(output.getOwner());
  return op && !op.getMatchingIndexingMap(&output).isPermutation();
}

Access Semantics::getAccess(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  if (!holdsTensor(operand.get()) || isa<FreshOp, TakeOp>(op))
    return {};
  if (isPlainView(op))
    return {/*reads=*/false, /*writes=*/false, /*touches=*/true};

  Access access{/*reads=*/true, /*writes=*/false, /*touches=*/true};
  // Upstream's model has it that a store writes its operand, and does not read
  // it.
  if (isTaskValue(operand.get()) || isa<ml_program::GlobalStoreOp>(op))
    return access;
  if (Function *callee = functions.getCallee(op)) {
    unsigned index = getArgumentNumber(operand);
    if (index < callee->writesArgument.size()) {
      access.writes = callee->writesArgument[index];
      access.reads = !callee->ignoresArgument[index];
    }
    return access;
  }
  BufferizableOpInterface model = getModel(op);
  if (!model || op->hasTrait<OpTrait::IsTerminator>())
    return access;
  // What the regions do with their arguments is not known yet.
  if (passesTensorsThroughRegions(op)) {
    access.writes = true;
    return access;
  }

  access.writes = model.bufferizesToMemoryWrite(operand, state);
  access.reads = model.bufferizesToMemoryRead(operand, state) ||
                 (access.writes && leavesElements(operand));
  if (auto transfer = dyn_cast<vector::TransferWriteOp>(op);
      transfer && access.reads)
    access.reads = !coversTensor(transfer);
  access.touches = access.reads || access.writes ||
                   model.getAliasingValues(operand, state).getNumAliases();
  access.mustBeInPlace = access.writes && !isa<bufferization::ToBufferOp>(op) &&
                         model.mustBufferizeInPlace(operand, state);
  return access;
}

bufferization::AliasingValueList
Semantics::getAliases(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  bufferization::AliasingValueList results;
  if (isPlainView(op) && isTensor(operand.get()))
    return {{op->getResult(0), BufferRelation::Equivalent}};
  BufferizableOpInterface model = getModel(op);
  if (model && isa<TensorType>(operand.get().getType()))
    for (auto alias : model.getAliasingValues(operand, state))
      if (alias.value.getDefiningOp() == op)
        results.addAlias(alias);
  Function *callee = model ? nullptr : functions.getCallee(op);
  if (!callee || !callee->mayAlias())
    return results;
  MutableOperandRange arguments =
      cast<CallOpInterface>(op).getArgOperandsMutable();
  for (auto [result, alias] :
       llvm::zip(op->getResults(), callee->aliasedArgument))
    if (alias && &arguments[alias->argument] == &operand)
      results.addAlias({result, alias->isSame ? BufferRelation::Equivalent
                                              : BufferRelation::Unknown});
  return results;
}

bool Semantics::isElementwise(OpOperand &written, OpOperand &read) const {
  BufferizableOpInterface model = getModel(written.getOwner());
  return model && model.bufferizesToElementwiseAccess(state, {&written, &read});
}

bool Semantics::isWritable(Value value) const {
  // An output of scf.forall that nothing is inserted into comes out unchanged.
  if (auto argument = dyn_cast<BlockArgument>(value))
    if (auto forall =
            dyn_cast<scf::ForallOp>(argument.getOwner()->getParentOp()))
      return llvm::any_of(value.getUses(), [](OpOperand &use) {
        return isa<tensor::ParallelInsertSliceOp>(use.getOwner()) &&
               use.getOperandNumber() == 1;
      });
  Operation *owner = bufferization::getOwnerOfValue(value);
  BufferizableOpInterface model = getModel(owner);
  return model ? model.isWritable(value, state) : !isHidden(owner);
}
