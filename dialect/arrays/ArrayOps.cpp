#include "braid/dialect/arrays/ArrayOps.h"

#include "ShapeRules.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::braid;

/// A result may know more or fewer sizes than its operands give. The runtime
/// checks those that it claims.
static bool areCompatible(TypeRange lhs, TypeRange rhs) {
  return llvm::equal(lhs, rhs, [](Type a, Type b) {
    return getElementTypeOrSelf(a) == getElementTypeOrSelf(b) &&
           succeeded(verifyCompatibleShape(a, b));
  });
}

template <typename OpTy>
static LogicalResult inferResultTypes(std::optional<Location> loc,
                                      typename OpTy::Adaptor op,
                                      SmallVectorImpl<Type> &types) {
  RankedTensorType type = ShapeRules(loc, OpTy::getOperationName()).infer(op);
  if (!type || op.getInto())
    return success(type != nullptr);
  if (llvm::any_of(op.getOperands().getTypes(), llvm::IsaPred<MemRefType>))
    types.push_back(MemRefType::get(type.getShape(), type.getElementType()));
  else
    types.push_back(type);
  return success();
}

/// Checks that `op` is wholly on tensors or wholly on buffers.
static LogicalResult verifyForm(Operation *op, Value into) {
  if (op->getNumResults() == (into ? 1 : 0))
    return op->emitOpError("needs either a result or an 'into' buffer");
  Type output = (into ? into : op->getResult(0)).getType();
  SmallVector<Type> types(op->getOperandTypes());
  types.push_back(output);
  for (Type type : types) {
    auto array = dyn_cast<ShapedType>(type);
    if (!array)
      continue;
    if (isa<TensorType>(type) != isa<TensorType>(output))
      return op->emitOpError("cannot mix tensors and buffers, as in ")
             << type << " and " << output;
    if (array.getRank() > maxArrayRank)
      return op->emitOpError("supports ranks up to ")
             << maxArrayRank << ", not " << array.getRank();
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.getEncoding())
      return op->emitOpError("needs tensors without an encoding, not ") << type;
    if (auto buffer = dyn_cast<MemRefType>(type); buffer && !buffer.isStrided())
      return op->emitOpError("needs strided buffers, not ") << type;
  }

  if (into || isa<TensorType>(output))
    return success();
  auto pack = dyn_cast<PackOp>(op);
  if (!pack || pack.getVector())
    return op->emitOpError("cannot return a buffer; pass one with 'into'");
  Type allocated =
      MemRefType::get(ShapedType::kDynamic, getElementTypeOrSelf(output));
  if (output != allocated)
    return op->emitOpError("allocates a ") << allocated << ", not " << output;
  return success();
}

template <typename OpTy>
static LogicalResult verifyArrayOp(OpTy op) {
  if (failed(verifyForm(op, op.getInto())))
    return failure();
  RankedTensorType inferred = ShapeRules(op.getLoc(), OpTy::getOperationName())
                                  .infer(typename OpTy::Adaptor(op));
  if (!inferred)
    return failure();
  Type output =
      op.getInto() ? Type(op.getInto().getType()) : op->getResult(0).getType();
  if (!areCompatible(inferred, output))
    return op.emitOpError("gives the shape and element type of ")
           << inferred << ", not of " << output;
  return success();
}

static void
getArrayEffects(Operation *op, const MutableOperandRange &into,
                SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!into.empty() && &operand == &into[0])
      effects.emplace_back(MemoryEffects::Write::get(), &operand, /*stage=*/0,
                           /*effectOnFullRegion=*/true);
    else if (isa<MemRefType>(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
  for (OpResult result : op->getResults())
    if (isa<MemRefType>(result.getType()))
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
}

/// The matrix that `value` is the transpose of, if that transpose claims no
/// size for the runtime to check.
static Value getTransposed(Value value) {
  auto op = value.getDefiningOp<TransposeOp>();
  if (!op || !llvm::equal(llvm::reverse(op.getMatrix().getType().getShape()),
                          op.getResult().getType().getShape()))
    return {};
  return op.getMatrix();
}

LogicalResult TransposeOp::canonicalize(TransposeOp op,
                                        PatternRewriter &rewriter) {
  Value matrix = getTransposed(op.getMatrix());
  if (!matrix || matrix.getType() != op.getResult().getType())
    return failure();
  rewriter.replaceOp(op, matrix);
  return success();
}

LogicalResult MatmulOp::canonicalize(MatmulOp op, PatternRewriter &rewriter) {
  Value matrix = getTransposed(op.getLhs());
  if (!matrix)
    return failure();
  auto product =
      MatmulTransposeOp::create(rewriter, op.getLoc(), op->getResultTypes(),
                                ValueRange{matrix, op.getRhs()});
  product->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, product);
  return success();
}

#define GET_OP_CLASSES
#include "braid/dialect/arrays/ArrayOps.cpp.inc"

void BraidDialect::registerArrayOps() {
  addOperations<
#define GET_OP_LIST
#include "braid/dialect/arrays/ArrayOps.cpp.inc"
      >();
}
