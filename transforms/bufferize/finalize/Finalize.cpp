#include "braid/transforms/bufferize/finalize/Finalize.h"

#include "Restoring.h"
#include "braid/transforms/bufferize/ir/Buffers.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// Reports for one function.
class Reporter {
public:
  Reporter(const Function &function, const BufferizeOptions &options)
      : function(function), options(options) {}

  void report(Operation *op, Note note) {
    // Growth ends once the sizes settle.
    bool isError = options.strictLoops && note.reason != Reason::Growth;
    if (!(options.remarks || isError) ||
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
  const BufferizeOptions &options;
  LoopFinder loops;
  /// One op of the input may have become several, for one cause.
  DenseSet<std::tuple<OperationName, Location, Reason, Attribute>> reported;
};
} // namespace

/// Upstream lets the hook choose the memory space and the layout. Here the
/// types are settled by now.
static LogicalResult lowerAlloc(AllocOp op, const BufferizeOptions &options) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  MemRefType type = op.getType();
  FailureOr<Value> made =
      options.createAlloc(builder, loc, type, op.getSizes());
  if (failed(made))
    return emitError(loc, "allocationFn failed for ") << type;
  Value buffer = *made;
  builder.setInsertionPoint(op);
  if (auto found = dyn_cast<MemRefType>(buffer.getType());
      found && found.getMemorySpace() != type.getMemorySpace())
    buffer = memref::MemorySpaceCastOp::create(
        builder, loc,
        MemRefType(
            MemRefType::Builder(found).setMemorySpace(type.getMemorySpace())),
        buffer);
  if (!isSafeCast(buffer.getType(), type))
    return emitError(loc, "allocationFn made ")
           << made->getType() << " where " << type << " is needed";
  op.replaceAllUsesWith(castTo(builder, loc, buffer, type));
  return success();
}

static LogicalResult lower(Operation *op, const BufferizeOptions &options,
                           Reporter &reporter) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  if (auto alloc = dyn_cast<AllocOp>(op)) {
    reporter.report(op, getNote(alloc));
    if (failed(lowerAlloc(alloc, options)))
      return failure();
  } else if (auto copy = dyn_cast<MemCopyOp>(op)) {
    reporter.report(op, getNote(copy));
    if (failed(options.createMemCpy(builder, loc, copy.getSource(),
                                    copy.getTarget())))
      return emitError(loc, "memCpyFn failed");
  } else if (auto free = dyn_cast<FreeOp>(op)) {
    if (failed(options.createDealloc(builder, loc, free.getSource())))
      return emitError(loc, "deallocationFn failed");
  } else if (auto taken = dyn_cast<TakeOp>(op)) {
    if (std::optional<Reason> reason = taken.getReason())
      reporter.report(op, {*reason});
    taken.replaceAllUsesWith(taken.getSource());
  } else {
    assert(isa<KeepAliveOp>(op) && "an earlier stage left its op behind");
  }
  op->erase();
  return success();
}

/// As upstream does, so that the signatures are the same.
static void removeWritableMarks(FunctionOpInterface function) {
  for (unsigned index : llvm::seq(function.getNumArguments()))
    function.removeArgAttr(
        index, bufferization::BufferizationDialect::kWritableAttrName);
}

LogicalResult bufferize::finalize(Functions &functions) {
  const BufferizeOptions &options = functions.getOptions();
  bool hasError = false;
  for (Function &function : functions.withWork()) {
    if (functions.selection.isPartial)
      restoreHiddenOps(function);
    // A hook may insert ops anywhere, which a walk would not survive.
    SmallVector<Operation *> ops;
    walkAhead(function.op, [&](Operation *op) {
      if (isa_and_present<InternalDialect>(op->getDialect()))
        ops.push_back(op);
    });
    Reporter reporter(function, options);
    for (Operation *op : ops)
      if (failed(lower(op, options, reporter)))
        return failure();
    function.op->removeDiscardableAttr(conventionName);
    if (options.writableArguments && !function.keepsSignature)
      removeWritableMarks(function.op);
    hasError |= reporter.hasError;
  }
  return failure(hasError);
}
