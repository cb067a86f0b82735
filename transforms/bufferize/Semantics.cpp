#include "Semantics.h"

#include "Markers.h"
#include "braid/dialect/Ops.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::BufferizableOpInterface;
using bufferization::BufferRelation;

std::optional<ControlFlow> bufferize::matchOwnControlFlow(Operation *op) {
  return getOwnModel(op) ? std::nullopt : ControlFlow::match(op);
}

BufferizableOpInterface bufferize::getOwnModel(Operation *op) {
  if (isa<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
          scf::WhileOp, WhileOp, AwaitOpInterface, BranchOpInterface,
          CallOpInterface, FunctionOpInterface, TaskOpInterface>(op))
    return nullptr;
  // A terminator goes the way of its parent.
  if (op->hasTrait<OpTrait::IsTerminator>() && !getOwnModel(op->getParentOp()))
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

/// Upstream calls these outputs unread even if the op writes only some of them.
static bool leavesElements(OpOperand &output) {
  if (auto transfer = dyn_cast<vector::TransferWriteOp>(output.getOwner()))
    return transfer.getMask() || !transfer.getPermutationMap().isIdentity();
  auto op = dyn_cast<linalg::LinalgOp>(output.getOwner());
  return op && !op.getMatchingIndexingMap(&output).isPermutation();
}

Access Semantics::getAccess(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  Marker marker = getMarker(op);
  if (!holdsTensor(operand.get()) || marker == Marker::Fresh ||
      marker == Marker::Take)
    return {};

  Access access{/*reads=*/true, /*writes=*/false, /*touches=*/true};
  if (isTaskValue(operand.get()))
    return access;
  if (Function *callee = functions.getCallee(op)) {
    unsigned first =
        cast<CallOpInterface>(op).getArgOperands().getBeginOperandIndex();
    unsigned index = operand.getOperandNumber() - first;
    access.writes =
        index < callee->writesArgument.size() && callee->writesArgument[index];
    return access;
  }
  BufferizableOpInterface model = getOwnModel(op);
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
  BufferizableOpInterface model = getOwnModel(op);
  if (model && isa<TensorType>(operand.get().getType()))
    for (auto alias : model.getAliasingValues(operand, state))
      if (alias.value.getDefiningOp() == op)
        results.addAlias(alias);
  Function *callee = model ? nullptr : functions.getInternalCallee(op);
  if (!callee)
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
  BufferizableOpInterface model = getOwnModel(written.getOwner());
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
  BufferizableOpInterface model =
      getOwnModel(bufferization::getOwnerOfValue(value));
  return !model || model.isWritable(value, state);
}
