// The interfaces of the array ops that need other dialects.

#include "braid/dialect/models/ArrayModels.h"

#include "braid/dialect/arrays/ArrayOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::bufferization;

/// Computes size `dim` of the result of `op`, whose operands may be tensors or
/// buffers. Returns null if the data decides it. A negative size becomes zero,
/// so that a bad operand gets as far as the runtime, which reports it.
static Value computeSize(OpBuilder &builder, Operation *op, int64_t dim) {
  Location loc = op->getLoc();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
  };
  auto clamp = [&](Value size) {
    return builder.createOrFold<arith::MaxSIOp>(loc, size, constant(0));
  };
  auto sizeOf = [&](Value array, int64_t index) {
    return isa<TensorType>(array.getType())
               ? builder.createOrFold<tensor::DimOp>(loc, array, index)
               : builder.createOrFold<memref::DimOp>(loc, array, index);
  };
  auto sizeOfRhs = [&](auto product) { return sizeOf(product.getRhs(), 1); };
  return TypeSwitch<Operation *, Value>(op)
      .Case<CShiftOp, EOShiftOp>(
          [&](auto shift) { return sizeOf(shift.getArray(), dim); })
      .Case([&](PackOp pack) {
        return pack.getVector() ? sizeOf(pack.getVector(), 0) : Value();
      })
      .Case([&](UnpackOp unpack) { return sizeOf(unpack.getMask(), dim); })
      .Case([&](ReshapeOp reshape) {
        return clamp(getValueOrCreateConstantIndexOp(
            builder, loc,
            getMixedValues(reshape.getStaticSizes(), reshape.getSizes(),
                           builder)[dim]));
      })
      .Case([&](SpreadOp spread) {
        int64_t added = spread.getDim();
        return dim == added ? clamp(spread.getCopies())
                            : sizeOf(spread.getSource(), dim - (dim > added));
      })
      .Case([&](TransposeOp transpose) {
        return sizeOf(transpose.getMatrix(), 1 - dim);
      })
      .Case([&](MatmulOp product) {
        return dim == 0 && product.getLhs().getType().getRank() == 2
                   ? sizeOf(product.getLhs(), 0)
                   : sizeOfRhs(product);
      })
      .Case([&](MatmulTransposeOp product) {
        return dim == 0 ? sizeOf(product.getLhs(), 1) : sizeOfRhs(product);
      })
      .Case<BesselJnOp, BesselYnOp>([&](auto bessel) {
        Value span = builder.createOrFold<arith::SubIOp>(loc, bessel.getLast(),
                                                         bessel.getFirst());
        return clamp(
            builder.createOrFold<arith::AddIOp>(loc, span, constant(1)));
      });
}

static LogicalResult computeDynamicSizes(OpBuilder &builder, Operation *op,
                                         ShapedType type,
                                         SmallVectorImpl<Value> &sizes) {
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(computeSize(builder, op, dim));
  return failure(llvm::is_contained(sizes, Value()));
}

static LogicalResult reifyShape(Operation *op, OpBuilder &builder,
                                ReifiedRankedShapedTypeDims &shapes) {
  for (Type result : op->getResultTypes()) {
    auto type = cast<ShapedType>(result);
    SmallVector<Value> sizes;
    if (failed(computeDynamicSizes(builder, op, type, sizes)))
      return failure();
    shapes.push_back(getMixedValues(type.getShape(), sizes, builder));
  }
  return success();
}

static MemRefType getResultBufferType(Value result) {
  auto type = cast<ShapedType>(result.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

static LogicalResult
bufferizeArrayOp(Operation *op, RewriterBase &rewriter,
                 const BufferizationOptions &options, BufferizationState &state,
                 function_ref<MutableOperandRange(Operation *)> getInto) {
  SmallVector<Value> operands(op->getOperands());
  for (Value &operand : operands) {
    if (!isa<TensorType>(operand.getType()))
      continue;
    FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
    if (failed(buffer))
      return failure();
    operand = *buffer;
  }
  auto create = [&](TypeRange types) {
    return Operation::create(op->getLoc(), op->getName(), types, operands,
                             op->getRawDictionaryAttrs(),
                             op->getPropertiesStorage(), /*successors=*/{},
                             /*numRegions=*/0);
  };

  MemRefType type = getResultBufferType(op->getResult(0));
  OwningOpRef<Operation *> call = create({});
  SmallVector<Value> sizes;
  if (failed(computeDynamicSizes(rewriter, *call, type, sizes))) {
    replaceOpWithBufferizedValues(rewriter, op,
                                  rewriter.insert(create(type))->getResults());
    return success();
  }
  FailureOr<Value> into =
      options.createAlloc(rewriter, op->getLoc(), type, sizes);
  if (failed(into))
    return failure();
  getInto(*call).assign(*into);
  rewriter.insert(call.release());
  replaceOpWithBufferizedValues(rewriter, op, *into);
  return success();
}

namespace {

template <typename OpTy>
struct ShapeModel
    : ReifyRankedShapedTypeOpInterface::ExternalModel<ShapeModel<OpTy>, OpTy> {
  LogicalResult reifyResultShapes(Operation *op, OpBuilder &builder,
                                  ReifiedRankedShapedTypeDims &shapes) const {
    return reifyShape(op, builder, shapes);
  }
};

/// Every operand is only read, and the result is a new buffer.
template <typename OpTy>
struct BufferizationModel
    : BufferizableOpInterface::ExternalModel<BufferizationModel<OpTy>, OpTy> {
  bool bufferizesToAllocation(Operation *, Value) const { return true; }

  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }

  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }

  FailureOr<BufferLikeType> getBufferType(Operation *, Value result,
                                          const BufferizationOptions &,
                                          const BufferizationState &,
                                          SmallVector<Value> &) const {
    return cast<BufferLikeType>(getResultBufferType(result));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    return bufferizeArrayOp(op, rewriter, options, state, [](Operation *call) {
      return cast<OpTy>(call).getIntoMutable();
    });
  }
};

} // namespace

template <typename... Ops>
static void attachModels(MLIRContext &context) {
  (Ops::template attachInterface<ShapeModel<Ops>, BufferizationModel<Ops>>(
       context),
   ...);
}

void braid::registerArrayExtensions(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, BraidDialect *) {
    context->loadDialect<arith::ArithDialect, memref::MemRefDialect,
                         tensor::TensorDialect>();
    attachModels<
#define GET_OP_LIST
#include "braid/dialect/arrays/ArrayOps.cpp.inc"
        >(*context);
  });
}
