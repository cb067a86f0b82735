#include "Models.h"

#include "SubViews.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;
using bufferization::replaceOpWithBufferizedValues;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

void ModelRewriter::notifyOperationInserted(Operation *op,
                                            OpBuilder::InsertPoint previous) {
  if (!previous.isSet())
    created.push_back(op);
  erased.erase(op);
}

/// Whether the elements lie in order, without gaps, wherever they start.
static bool isContiguous(Type buffer) {
  auto type = cast<MemRefType>(buffer);
  return type.isLastDimUnitStride() &&
         type.getNumContiguousTrailingDims() == type.getRank();
}

/// Some ops address elements as if their operand had no layout.
void ModelRewriter::meetLayouts(Operation *op) {
  if (auto cast = dyn_cast<tensor::CastOp>(op);
      cast && !cast.getType().hasRank())
    values.makeDense(cast.getSourceMutable());
  if (!isa<vector::GatherOp, vector::ScatterOp>(op))
    return;
  if (OpOperand &base = op->getOpOperand(0);
      !isContiguous(values.getBuffer(base).getType()))
    values.makeDense(base);
}

/// Rewrites the ops whose own models are slow, or do more than is needed.
bool ModelRewriter::rewriteDirectly(Operation *op) {
  if (auto toBuffer = dyn_cast<ToBufferOp>(op)) {
    // The argument of a region becomes a memref only with the op around it.
    if (toBuffer.getTensor().getDefiningOp<ToTensorOp>()) {
      values.convertUse(op->getOpOperand(0), toBuffer.getType());
      rewriter.replaceOp(op, op->getOperand(0));
    }
  } else if (auto empty = dyn_cast<tensor::EmptyOp>(op)) {
    auto type = cast<MemRefType>(values.types.getPlain(empty.getType()));
    replaceOpWithBufferizedValues(rewriter, op,
                                  allocate(rewriter, op->getLoc(), type,
                                           empty.getDynamicSizes(),
                                           {Reason::NewTensor}));
  } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    replaceOpWithBufferizedValues(
        rewriter, op,
        constants.getBuffer(
            rewriter, constant,
            cast<MemRefType>(values.types.getPlain(constant.getType()))));
  } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    // The operands may give a size that the type knows too.
    SmallVector<OpFoldResult> sizes = expand.getMixedOutputShape();
    for (auto [size, known] :
         llvm::zip_equal(sizes, expand.getType().getShape()))
      size =
          ShapedType::isStatic(known)
              ? OpFoldResult(rewriter.getIndexAttr(known))
              : getValueOrCreateConstantIndexOp(rewriter, op->getLoc(), size);
    replaceOpWithBufferizedValues(
        rewriter, op,
        ValueRange(memref::ExpandShapeOp::create(
                       rewriter, op->getLoc(), expand.getType().getShape(),
                       values.getBuffer(expand.getSrcMutable()),
                       expand.getReassociationIndices(), sizes)
                       ->getResults()));
  } else {
    return false;
  }
  return true;
}

LogicalResult ModelRewriter::rewriteByModel(Operation *op) {
  auto model = dyn_cast<bufferization::BufferizableOpInterface>(op);
  if (!model)
    return success();
  if (!isa<tensor::GenerateOp, tensor::SplatOp>(op))
    return model.bufferize(rewriter, values.options, values.state);
  // These refuse a default memory space, although the `alloc_tensor` that they
  // make is then put in it.
  auto withoutSpace = values.options;
  withoutSpace.defaultMemorySpaceFn = [](TensorType) { return Attribute(); };
  return model.bufferize(rewriter, withoutSpace, values.state);
}

void ModelRewriter::takeAllocation(Value buffer) {
  if (!options.hasOwnAllocator())
    return take(buffer).setReason(Reason::AllocatingOp);
  // Only what one hook has allocated may reach the other.
  SmallVector<OpOperand *> uses =
      llvm::to_vector(llvm::make_pointer_range(buffer.getUses()));
  OpBuilder builder(buffer.getContext());
  builder.setInsertionPointAfterValue(buffer);
  Value copy =
      copyAs(builder, buffer.getLoc(), buffer,
             cast<BaseMemRefType>(buffer.getType()), {Reason::AllocatingOp});
  values.hasError |= !copy;
  if (!copy)
    return;
  for (OpOperand *use : uses)
    use->set(copy);
  if (options.frees)
    memref::DeallocOp::create(builder, buffer.getLoc(), buffer);
}

/// A model may also make an op that allocates its own result.
void ModelRewriter::takeAllocatedResults(Block *block) {
  for (Operation *op : created) {
    if (erased.contains(op) || op->getBlock() != block ||
        !isa<MemoryEffectOpInterface>(op))
      continue;
    auto effects = cast<MemoryEffectOpInterface>(op);
    for (Value result : op->getResults())
      if (auto effect =
              effects.getEffectOnValue<MemoryEffects::Allocate>(result);
          effect && holdsBuffer(result) &&
          isa<SideEffects::DefaultResource>(effect->getResource()))
        takeAllocation(result);
  }
}

void ModelRewriter::rewrite(Operation *root) {
  if (!bufferization::hasTensorSemantics(root)) {
    // It may still pass on a function that takes tensors.
    for (Value result : root->getResults())
      result.setType(values.types.getPlain(result.getType()));
    return;
  }
  meetLayouts(root);
  bool hasDestination = false;
  for (OpOperand &operand : root->getOpOperands())
    hasDestination |= values.takeDestination(operand);

  // Some ops rewrite themselves to others that are still on tensors.
  Block *block = root->getBlock();
  SmallVector<memref::SubViewOp> views;
  created.assign({root});
  erased.clear();
  for (size_t i = 0; i < created.size() && !values.hasError; ++i) {
    Operation *op = created[i];
    if (erased.contains(op))
      continue;
    Location loc = op->getLoc();
    if (hasDestination && isa<AllocOp>(op))
      return values.refuseCopy(loc);
    if (auto view = dyn_cast<memref::SubViewOp>(op)) {
      views.push_back(view);
      continue;
    }
    if (isa<ToTensorOp>(op) || !bufferization::hasTensorSemantics(op))
      continue;
    rewriter.setInsertionPoint(op);
    OperationName name = op->getName();
    if (!rewriteDirectly(op) && failed(rewriteByModel(op))) {
      emitError(loc, "'") << name << "' op failed to bufferize itself";
      values.hasError = true;
    }
  }
  takeAllocatedResults(block);
  llvm::for_each(views, repairSubView);
}
