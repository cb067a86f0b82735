// The dialect knows nothing of Braid, only upstream's interfaces.

#include "Tally.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace tally;

#include "TallyDialect.cpp.inc"

#define GET_OP_CLASSES
#include "TallyOps.cpp.inc"

namespace {
struct Inlining : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Operation *, bool) const final {
    return true;
  }
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

struct ScanBufferization
    : DstBufferizableOpInterfaceExternalModel<ScanBufferization, ScanOp> {
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    return &operand == &cast<ScanOp>(op).getInputMutable();
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto scan = cast<ScanOp>(op);
    FailureOr<Value> input =
        getBuffer(rewriter, scan.getInput(), options, state);
    FailureOr<Value> dest = getBuffer(rewriter, scan.getDest(), options, state);
    if (failed(input) || failed(dest))
      return failure();
    ScanOp::create(rewriter, op->getLoc(), TypeRange(), *input, *dest);
    replaceOpWithBufferizedValues(rewriter, op, *dest);
    return success();
  }
};
} // namespace

void TallyDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "TallyOps.cpp.inc"
      >();
  addInterfaces<Inlining>();
  ScanOp::attachInterface<ScanBufferization>(*getContext());
}
