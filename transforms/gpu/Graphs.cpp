#include "Graphs.h"

#include "Effects.h"
#include "Tokens.h"
#include "braid/runtime/cuda/Cuda.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::braid::gpu_detail {

static constexpr StringLiteral kGraphName = "braid.graph";

namespace {
/// What the regions of an op hold.
struct Contents {
  unsigned numCommands = 0;
  Operation *obstacle = nullptr;
  /// The outermost loops that could be graphs.
  SmallVector<Operation *> loops;
};
} // namespace

static bool isHostWait(Operation *op) {
  auto wait = dyn_cast<gpu::WaitOp>(op);
  return wait && !wait.getAsyncToken();
}

/// Why `op` would end a batch, or could move the loop to another thread.
static StringRef explainObstacle(Operation *op) {
  Role role = getRole(op);
  if (isHostWait(op))
    return "the host waits for a result";
  if (role == Role::Device)
    return isa<gpu::LaunchFuncOp, gpu::LaunchOp, gpu::MemcpyOp, gpu::MemsetOp>(
               op)
               ? ""
               : "a graph holds only launches, copies and fills";
  if (role == Role::Task || role == Role::Await)
    return "it starts or awaits a task";
  if (role == Role::Host && !isa<gpu::WaitOp>(op) &&
      (!getDirectEffects(op) || isa<cf::AssertOp, gpu::AsyncOpInterface>(op)))
    return "it has a call, an assertion or an op of unknown effects";
  return "";
}

/// The wait with which a function ends is no obstacle, as the graph ends there.
static bool endsFunction(Operation *op) {
  return isHostWait(op) && isa<FunctionOpInterface>(op->getParentOp()) &&
         op->getNextNode() &&
         op->getNextNode()->hasTrait<OpTrait::ReturnLike>();
}

static Contents scanContents(Operation *parent) {
  Contents contents;
  for (Region &region : parent->getRegions()) {
    for (Operation &op : region.getOps()) {
      if (!contents.obstacle && !endsFunction(&op) &&
          !explainObstacle(&op).empty())
        contents.obstacle = &op;
      Role role = getRole(&op);
      contents.numCommands += role == Role::Device;
      if (role == Role::Device || op.getNumRegions() == 0 ||
          isa<SymbolOpInterface>(op))
        continue;
      Contents inner = scanContents(&op);
      contents.numCommands += inner.numCommands;
      contents.obstacle =
          contents.obstacle ? contents.obstacle : inner.obstacle;
      if (role == Role::Loop && inner.numCommands != 0 && !inner.obstacle) {
        inner.loops = {&op};
      } else if (role == Role::Loop && inner.numCommands != 0) {
        (emitRemark(op.getLoc(), "this loop runs on streams: ")
         << explainObstacle(inner.obstacle))
                .attachNote(inner.obstacle->getLoc())
            << "here";
      }
      contents.loops.append(inner.loops);
    }
  }
  return contents;
}

void markGraphs(FunctionOpInterface function) {
  Contents contents = scanContents(function);
  if (!contents.obstacle && contents.numCommands > 1)
    contents.loops = {function};
  for (Operation *op : contents.loops)
    op->setDiscardableAttr(kGraphName, UnitAttr::get(op->getContext()));
}

void lowerGraphMarks(FunctionOpInterface function, RuntimeCalls &runtime) {
  OpBuilder builder(function.getContext());
  auto callBefore = [&](Operation *op, auto callee) {
    builder.setInsertionPoint(op);
    runtime.call(builder, op->getLoc(), callee);
  };
  function->walk([&](Operation *op) {
    if (!op->removeDiscardableAttr(kGraphName) ||
        (op != function && getRole(op) != Role::Loop))
      return;
    // Later passes may have put something in that rules a graph out.
    bool isRuledOut = false;
    SmallVector<Operation *> stepEnds;
    op->walk([&](Operation *inner) {
      Role role = getRole(inner);
      isRuledOut |= role == Role::Task || role == Role::Await ||
                    isa<CallOpInterface>(inner);
      if (role == Role::Loop && inner
                                    ->walk([](gpu::AsyncOpInterface) {
                                      return WalkResult::interrupt();
                                    })
                                    .wasInterrupted())
        stepEnds.push_back(&inner->getRegions().back().front().back());
    });
    if (isRuledOut)
      return;
    for (Operation *end : stepEnds)
      callBefore(end, BRAID_RUNTIME_FUNCTION(braidGraphStep));
    if (op != function) {
      callBefore(op, BRAID_RUNTIME_FUNCTION(braidGraphBegin));
      return callBefore(op->getNextNode(),
                        BRAID_RUNTIME_FUNCTION(braidGraphEnd));
    }
    callBefore(&function.front().front(),
               BRAID_RUNTIME_FUNCTION(braidGraphBegin));
    for (Block &block : function)
      if (block.hasNoSuccessors())
        callBefore(&block.back(), BRAID_RUNTIME_FUNCTION(braidGraphEnd));
  });
}

} // namespace mlir::braid::gpu_detail
