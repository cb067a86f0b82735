#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::braid;

/// Normalizes the row at `indices`, in which the op's dimension is left open.
/// Each element is read before it is written, so the buffers may be one.
static void normalizeRow(OpBuilder &builder, linalg::SoftmaxOp op,
                         SmallVector<Value> indices, Value length) {
  Location loc = op.getLoc();
  Type stored = op.getOutputOperandType().getElementType();
  // In 16 bits, a long sum would stop growing.
  FloatType type = builder.getF32Type();
  for (Type element : {op.getInputOperandType().getElementType(), stored})
    if (element.getIntOrFloatBitWidth() > type.getWidth())
      type = cast<FloatType>(element);

  auto load = [&](Value buffer) {
    return convertScalarToDtype(
        builder, loc, memref::LoadOp::create(builder, loc, buffer, indices),
        type, /*isUnsignedCast=*/false);
  };
  auto store = [&](Value value) {
    memref::StoreOp::create(builder, loc,
                            convertScalarToDtype(builder, loc, value, stored,
                                                 /*isUnsignedCast=*/false),
                            op.getOutput(), indices);
  };
  Value zero = createIndex(builder, loc, 0);
  Value one = createIndex(builder, loc, 1);
  auto reduce = [&](double first, function_ref<Value(Value)> combine) {
    Value init = arith::ConstantOp::create(builder, loc,
                                           builder.getFloatAttr(type, first));
    auto loop = scf::ForOp::create(builder, loc, zero, length, one, init);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    indices[op.getDimension()] = loop.getInductionVar();
    scf::YieldOp::create(builder, loc, combine(loop.getRegionIterArg(0)));
    return loop.getResult(0);
  };

  Value greatest = reduce(-std::numeric_limits<double>::infinity(),
                          [&](Value known) -> Value {
                            return arith::MaxNumFOp::create(
                                builder, loc, known, load(op.getInput()));
                          });
  Value sum = reduce(0, [&](Value known) -> Value {
    Value power = math::ExpOp::create(
        builder, loc,
        arith::SubFOp::create(builder, loc, load(op.getInput()), greatest));
    store(power);
    return arith::AddFOp::create(builder, loc, known, power);
  });
  auto loop = scf::ForOp::create(builder, loc, zero, length, one);
  builder.setInsertionPointToStart(loop.getBody());
  indices[op.getDimension()] = loop.getInductionVar();
  store(arith::DivFOp::create(builder, loc, load(op.getOutput()), sum));
}

static void lowerSoftmax(linalg::SoftmaxOp op) {
  if (!isa<FloatType>(op.getInputOperandType().getElementType()) ||
      !isa<FloatType>(op.getOutputOperandType().getElementType()))
    return;
  OpBuilder builder(op);
  Location loc = op.getLoc();
  Value zero = createIndex(builder, loc, 0);
  Value one = createIndex(builder, loc, 1);
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
      builder, loc, memref::getMixedSizes(builder, loc, op.getInput()));
  SmallVector<Value> indices(sizes.size());
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    if (dim == op.getDimension())
      continue;
    auto loop = scf::ForOp::create(builder, loc, zero, size, one);
    builder.setInsertionPointToStart(loop.getBody());
    indices[dim] = loop.getInductionVar();
  }
  normalizeRow(builder, op, indices, sizes[op.getDimension()]);
  op.erase();
}

LogicalResult braid::lowerLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op))
      return lowerSoftmax(softmax);
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!structured || !structured.hasPureBufferSemantics())
      return;
    rewriter.setInsertionPoint(op);
    if (succeeded(linalg::linalgOpToLoops(rewriter, structured)))
      rewriter.eraseOp(op);
  });
  return success();
}
