#include "Semantics.h"

#include "Markers.h"
#include "braid/dialect/Ops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <unordered_map>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::BufferizableOpInterface;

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

/// Linalg calls an output unread even if the op writes only some of it.
static bool leavesElements(OpOperand &output) {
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

std::optional<Insertion> bufferize::matchInsertion(Operation *op) {
  if (!isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op))
    return std::nullopt;
  return Insertion{&op->getOpOperand(0), &op->getOpOperand(1)};
}

/// The first and last index of a slice in one dimension, if they are constant.
static std::optional<std::pair<int64_t, int64_t>>
getSpan(OffsetSizeAndStrideOpInterface slice, size_t dim) {
  std::optional<int64_t> offset =
      getConstantIntValue(slice.getMixedOffsets()[dim]);
  std::optional<int64_t> size = getConstantIntValue(slice.getMixedSizes()[dim]);
  std::optional<int64_t> stride =
      getConstantIntValue(slice.getMixedStrides()[dim]);
  if (!offset || !size || !stride || *stride < 0)
    return std::nullopt;
  return {{*offset, *offset + (*size - 1) * *stride}};
}

bool bufferize::areDisjointSlices(Operation *a, Operation *b) {
  auto left = cast<OffsetSizeAndStrideOpInterface>(a),
       right = cast<OffsetSizeAndStrideOpInterface>(b);
  return llvm::any_of(
      llvm::seq(left.getStaticOffsets().size()), [&](size_t dim) {
        auto x = getSpan(left, dim), y = getSpan(right, dim);
        return x && y && (x->second < y->first || y->second < x->first);
      });
}

static size_t hashSlice(Block *block, Value whole,
                        OffsetSizeAndStrideOpInterface slice) {
  llvm::hash_code hash = llvm::hash_combine(block, whole);
  for (OpFoldResult offset : slice.getMixedOffsets()) {
    std::optional<int64_t> constant = getConstantIntValue(offset);
    hash = constant ? llvm::hash_combine(hash, *constant)
                    : llvm::hash_combine(hash, offset.getOpaqueValue());
  }
  return hash;
}

DenseMap<Operation *, Operation *>
bufferize::findSlicePairs(Operation *function) {
  DenseMap<Operation *, Operation *> pairs;
  std::unordered_map<size_t, SmallVector<tensor::ExtractSliceOp, 1>> unpaired;
  walkAhead(function, [&](OffsetSizeAndStrideOpInterface op) {
    if (auto extract = dyn_cast<tensor::ExtractSliceOp>(*op))
      unpaired[hashSlice(op->getBlock(), extract.getSource(), op)].push_back(
          extract);
    std::optional<Insertion> insertion = matchInsertion(op);
    if (!insertion)
      return;
    Value dest = insertion->dest->get();
    Block *block = (op->getNumResults() ? op : op->getParentOp())->getBlock();
    auto &candidates = unpaired[hashSlice(block, dest, op)];
    auto found = llvm::find_if(llvm::reverse(candidates), [&](auto extract) {
      return extract.getSource() == dest && extract->getBlock() == block &&
             extract.getType() == insertion->source->get().getType() &&
             op.isSameAs(extract, isEqualConstantIntOrValue);
    });
    if (found == candidates.rend())
      return;
    pairs[op] = *found;
    pairs[*found] = op;
    candidates.erase(std::prev(found.base()));
  });
  return pairs;
}
