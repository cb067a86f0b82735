#include "braid/dialect/models/GuardModels.h"

#include "braid/dialect/guards/GuardOps.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::bufferization;

static LogicalResult useBuffers(Operation *op, RewriterBase &rewriter,
                                const BufferizationOptions &options,
                                BufferizationState &state) {
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<TensorType>(operand.get().getType()))
      continue;
    FailureOr<Value> buffer =
        getBuffer(rewriter, operand.get(), options, state);
    if (failed(buffer))
      return failure();
    rewriter.modifyOpInPlace(op, [&] { operand.set(*buffer); });
  }
  return success();
}

namespace {

struct ReadModel : BufferizableOpInterface::ExternalModel<ReadModel, ReadOp> {
  /// A read that fails and goes on leaves some elements as they were.
  bool bufferizesToMemoryRead(Operation *op, OpOperand &,
                              const AnalysisState &) const {
    return cast<ReadOp>(op).getStatus() != nullptr;
  }

  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return true;
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &operand,
                                      const AnalysisState &) const {
    for (ReadOp::Item item : cast<ReadOp>(op).getItems())
      if (item.array == &operand && item.result)
        return {{item.result, BufferRelation::Equivalent}};
    return {};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto read = cast<ReadOp>(op);
    SmallVector<ReadOp::Item> items = read.getItems();
    if (failed(useBuffers(op, rewriter, options, state)))
      return failure();

    SmallVector<Type> numbers;
    for (ReadOp::Item item : items)
      if (!item.array)
        numbers.push_back(item.result.getType());
    Value status = read.getStatus();
    auto replacement = ReadOp::create(
        rewriter, op->getLoc(), status ? status.getType() : Type(), numbers,
        read.getArrays(), read.getIsArrayAttr(), read.getPathAttr(),
        read.getRewindAttr(), read.getReportAttr());
    replacement->setDiscardableAttrs(op->getDiscardableAttrDictionary());

    SmallVector<Value> results;
    if (status)
      results.push_back(replacement.getStatus());
    for (auto [old, item] : llvm::zip_equal(items, replacement.getItems()))
      if (old.result)
        results.push_back(item.array ? item.array->get() : item.result);
    replaceOpWithBufferizedValues(rewriter, op, results);
    return success();
  }
};

struct WriteModel
    : BufferizableOpInterface::ExternalModel<WriteModel, WriteOp> {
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

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    return useBuffers(op, rewriter, options, state);
  }
};

} // namespace

void braid::registerGuardExtensions(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, BraidDialect *) {
    ReadOp::attachInterface<ReadModel>(*context);
    WriteOp::attachInterface<WriteModel>(*context);
  });
}
