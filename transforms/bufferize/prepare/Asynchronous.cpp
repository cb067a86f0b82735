// Tasks have regions, so the planners see what they use and until when. Other
// asynchronous ops get a `keep_alive` where they are complete.

#include "Steps.h"

#include "braid/transforms/bufferize/analysis/MemRefs.h"
#include "braid/transforms/support/Completion.h"
#include "braid/transforms/support/Walk.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

/// The buffers that `op` goes on using. An `async.func` keeps its own tensors.
static SetVector<Value> findUsedBuffers(Operation *op) {
  SetVector<Value> used, roots;
  used.insert_range(op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  for (Value value : used)
    if (isa<BaseMemRefType>(value.getType()) ||
        (isTensor(value) && !isa<CallOpInterface>(op)))
      roots.insert(getViewRoot(value));
  return roots;
}

/// Makes the host wait for `tokens` at the end of `block`.
static Operation *waitAtEnd(Block *block, ValueRange tokens) {
  OpBuilder builder = OpBuilder::atBlockTerminator(block);
  Location loc = tokens.front().getLoc();
  // Upstream's lowering destroys the stream that the host waits for.
  if (!llvm::all_of(tokens, std::mem_fn(&Value::use_empty)))
    tokens = gpu::WaitOp::create(builder, loc, tokens.front().getType(), tokens)
                 ->getResults();
  return gpu::WaitOp::create(builder, loc, Type(), tokens);
}

void bufferize::keepAliveUntilComplete(Operation *function) {
  struct Unwaited {
    SetVector<Value> tokens, buffers;
  };
  llvm::MapVector<Block *, Unwaited> unwaited;
  SetVector<std::pair<Operation *, Value>> uses;
  Completion completion;
  walkAhead(function, [&](Operation *op) {
    if (!isAsynchronous(op) || isa<TaskOpInterface>(op))
      return;
    auto deviceOp = dyn_cast<gpu::AsyncOpInterface>(op);
    for (Value buffer : findUsedBuffers(op)) {
      // Without an end, any other memref has been left to the program.
      if (Operation *end =
              completion.findEndWithin(op, buffer.getParentRegion())) {
        uses.insert({end, buffer});
      } else if (deviceOp &&
                 (isTensor(buffer) ||
                  buffer.getDefiningOp<bufferization::ToBufferOp>())) {
        unwaited[op->getBlock()].tokens.insert(deviceOp.getAsyncToken());
        unwaited[op->getBlock()].buffers.insert(buffer);
      }
    }
  });

  for (auto &[block, work] : unwaited) {
    Operation *end = waitAtEnd(block, work.tokens.getArrayRef());
    for (Value buffer : work.buffers)
      uses.insert({end, buffer});
  }
  for (auto [end, buffer] : uses) {
    OpBuilder builder(end->getBlock(), std::next(end->getIterator()));
    KeepAliveOp::create(builder, end->getLoc(), buffer);
  }
}
