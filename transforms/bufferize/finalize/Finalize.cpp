#include "braid/transforms/bufferize/finalize/Finalize.h"

#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// Reports for one function.
class Reporter {
public:
  Reporter(const Function &function, Reporting reporting)
      : function(function), reporting(reporting) {}

  void report(Operation *op, Note note) {
    // Growth ends once the sizes settle.
    bool isError = reporting.strictLoops && note.reason != Reason::Growth;
    if (!(reporting.remarks || isError) ||
        !(function.isCalledInLoop || loops.isRepeated(op)) ||
        !reported.insert({op->getName(), op->getLoc(), note.reason, note.use})
             .second)
      return;
    hasError |= isError;
    InFlightDiagnostic diagnostic =
        isError ? emitError(op->getLoc()) : emitRemark(op->getLoc());
    diagnostic << (isa<MemCopyOp>(op) ? "copy" : "allocation")
               << " left in a loop: " << describe(note.reason);
    if (note.use && note.use != op->getLoc())
      diagnostic.attachNote(Location(note.use)) << "forced by this use";
  }

  bool hasError = false;

private:
  const Function &function;
  Reporting reporting;
  LoopFinder loops;
  /// One op of the input may have become several, for one cause.
  DenseSet<std::tuple<OperationName, Location, Reason, Attribute>> reported;
};
} // namespace

static void lower(Operation *op, Reporter &reporter) {
  OpBuilder builder(op);
  if (auto alloc = dyn_cast<AllocOp>(op)) {
    reporter.report(op, getNote(alloc));
    op->replaceAllUsesWith(memref::AllocOp::create(
        builder, op->getLoc(), alloc.getType(), alloc.getSizes(),
        builder.getI64IntegerAttr(bufferAlignment)));
  } else if (auto copy = dyn_cast<MemCopyOp>(op)) {
    reporter.report(op, getNote(copy));
    memref::CopyOp::create(builder, op->getLoc(), copy.getSource(),
                           copy.getTarget());
  } else if (auto taken = dyn_cast<TakeOp>(op)) {
    if (std::optional<Reason> reason = taken.getReason())
      reporter.report(op, {*reason});
    taken.replaceAllUsesWith(taken.getSource());
  } else {
    assert(isa<KeepAliveOp>(op) && "an earlier stage left its op behind");
  }
  op->erase();
}

LogicalResult bufferize::finalize(Functions &functions, Reporting reporting) {
  bool hasError = false;
  for (Function &function : functions.withWork()) {
    Reporter reporter(function, reporting);
    walkAhead(function.op, [&](Operation *op) {
      if (isa_and_present<InternalDialect>(op->getDialect()))
        lower(op, reporter);
    });
    function.op->removeDiscardableAttr(conventionName);
    hasError |= reporter.hasError;
  }
  return failure(hasError);
}
