// A call of `braidAwait` is always correct, but keeps a whole stack while it
// waits. In a task body, this pass puts a suspension point before each, so that
// the call finds its handle ready.

#include "braid/runtime/Runtime.h"
#include "braid/transforms/lower_tasks/Passes.h"
#include "braid/transforms/lower_tasks/TaskLowering.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::braid {
#define GEN_PASS_DEF_BRAIDTASKCOROUTINESPASS
#include "braid/transforms/lower_tasks/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

/// LLVM takes quadratic time in their number to split a coroutine.
static constexpr size_t maxSuspensions = 128;

/// A coroutine's frame has one slot of fixed size for each `alloca`.
static bool hasFixedStack(LLVM::LLVMFuncOp function) {
  for (auto scc = llvm::scc_begin(&function.getBody()); !scc.isAtEnd(); ++scc)
    for (Block *block : *scc)
      for (auto alloca : block->getOps<LLVM::AllocaOp>())
        if (scc.hasCycle() ||
            !alloca.getArraySize().getDefiningOp<LLVM::ConstantOp>())
          return false;
  return true;
}

/// Leaves the stack pointer untouched after the entry block. A saved one would
/// be of another stack after a suspension.
static void hoistAllocas(LLVM::LLVMFuncOp function, OpBuilder &atEntry) {
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(function.getOps()))) {
    if (isa<LLVM::StackRestoreOp>(op))
      op->erase();
    else if (auto alloca = dyn_cast<LLVM::AllocaOp>(op)) {
      Operation *size = atEntry.clone(*alloca.getArraySize().getDefiningOp());
      alloca.getArraySizeMutable().set(size->getResult(0));
      alloca->moveAfter(size);
    }
  }
}

namespace {

class CoroutineBuilder {
public:
  explicit CoroutineBuilder(ModuleOp module)
      : symbols(module), runtime(symbols), builder(module.getContext()),
        pointerType(builder.getType<LLVM::LLVMPointerType>()),
        tokenType(builder.getType<LLVM::LLVMTokenType>()) {}

  LogicalResult convert(LLVM::LLVMFuncOp body, ArrayRef<LLVM::CallOp> awaits);

private:
  Value getConstant(Location loc, unsigned width, int64_t value) {
    return LLVM::ConstantOp::create(builder, loc, builder.getIntegerType(width),
                                    value);
  }
  LLVM::LLVMFuncOp getResumeFunction();
  Value begin(Location loc, Value task);
  void suspendBefore(LLVM::CallOp await, Value task, Value state, Block *exit);

  SymbolTable symbols;
  RuntimeCalls runtime;
  OpBuilder builder;
  Type pointerType, tokenType;
  LLVM::LLVMFuncOp resume;
};

} // namespace

/// `llvm.coro.resume` with an address and the C calling convention.
LLVM::LLVMFuncOp CoroutineBuilder::getResumeFunction() {
  if (resume)
    return resume;
  OpBuilder inside(builder.getContext());
  Location loc = symbols.getOp()->getLoc();
  resume = LLVM::LLVMFuncOp::create(
      inside, loc, "braid.resume",
      LLVM::LLVMFunctionType::get(inside.getType<LLVM::LLVMVoidType>(),
                                  pointerType),
      LLVM::Linkage::Internal);
  symbols.insert(resume);
  inside.setInsertionPointToStart(resume.addEntryBlock(inside));
  LLVM::CoroResumeOp::create(inside, loc, resume.getArgument(0));
  LLVM::ReturnOp::create(inside, loc, ValueRange());
  return resume;
}

Value CoroutineBuilder::begin(Location loc, Value task) {
  Value null = LLVM::ZeroOp::create(builder, loc, pointerType);
  Value id = LLVM::CoroIdOp::create(builder, loc, tokenType,
                                    getConstant(loc, 32, 0), null, null, null);
  Value bytes = LLVM::CoroSizeOp::create(builder, loc, builder.getI64Type());
  Value alignment = LLVM::CoroAlignOp::create(builder, loc, bytes.getType());
  Value memory =
      runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskAllocate),
                   task, bytes, alignment);
  return LLVM::CoroBeginOp::create(builder, loc, pointerType, id, memory);
}

void CoroutineBuilder::suspendBefore(LLVM::CallOp await, Value task,
                                     Value state, Block *exit) {
  Location loc = await.getLoc();
  Block *before = await->getBlock();
  Block *ready = before->splitBlock(await);

  Block *suspend = builder.createBlock(ready);
  Value none = LLVM::NoneTokenOp::create(builder, loc, tokenType);
  Value outcome =
      LLVM::CoroSuspendOp::create(builder, loc, builder.getI8Type(), none,
                                  /*final=*/getConstant(loc, 1, 0));
  // Zero means resumed. Nothing destroys a suspended task.
  LLVM::SwitchOp::create(builder, loc, outcome, exit, ValueRange(),
                         ArrayRef(APInt(8, 0)), BlockRange(ready),
                         ArrayRef<ValueRange>(ValueRange()));

  builder.setInsertionPointToEnd(before);
  Value mustWait = runtime.call(
      builder, loc, BRAID_RUNTIME_FUNCTION(braidTaskSuspend), task,
      await.getOperand(0),
      LLVM::AddressOfOp::create(builder, loc, getResumeFunction()), state);
  LLVM::CondBrOp::create(builder, loc, mustWait, suspend, ready);
}

LogicalResult CoroutineBuilder::convert(LLVM::LLVMFuncOp body,
                                        ArrayRef<LLVM::CallOp> awaits) {
  Location loc = body.getLoc();
  Value task = body.getArgument(0);
  builder.setInsertionPointToStart(&body.front());
  Value state = begin(loc, task);
  builder.setInsertionPointToStart(&body.front());
  hoistAllocas(body, builder);
  // LLVM does not follow a pointer into a memref's descriptor. Unless it has
  // optimized those away, it would leave the memory out of the frame.
  builder.setInsertionPointAfterValue(state);
  for (auto alloca : body.front().getOps<LLVM::AllocaOp>())
    LLVM::PtrToIntOp::create(builder, loc, builder.getI64Type(), alloca);

  auto returns = llvm::to_vector(body.getOps<LLVM::ReturnOp>());
  Block *exit = builder.createBlock(&body.getBody());
  Value unwind = getConstant(loc, 1, 0);
  LLVM::CoroEndOp::create(builder, loc, builder.getI1Type(), state, unwind,
                          LLVM::NoneTokenOp::create(builder, loc, tokenType));
  LLVM::ReturnOp::create(builder, loc, ValueRange());
  for (LLVM::ReturnOp op : returns) {
    builder.setInsertionPoint(op);
    LLVM::BrOp::create(builder, op.getLoc(), exit);
    op.erase();
  }
  for (LLVM::CallOp await : llvm::reverse(awaits))
    suspendBefore(await, task, state, exit);

  SmallVector<Attribute> attributes = {
      builder.getStringAttr("presplitcoroutine")};
  if (ArrayAttr others = body.getPassthroughAttr())
    llvm::append_range(attributes, others);
  body.setPassthroughAttr(builder.getArrayAttr(attributes));
  return runtime.getStatus();
}

static LogicalResult makeCoroutines(ModuleOp module) {
  CoroutineBuilder coroutines(module);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (!function->removeDiscardableAttr(taskBodyAttrName))
      continue;
    SmallVector<LLVM::CallOp> awaits;
    for (auto call : function.getOps<LLVM::CallOp>())
      if (call.getCallee() == BRAID_RUNTIME_FUNCTION(braidAwait).name)
        awaits.push_back(call);
    if (!awaits.empty() && awaits.size() <= maxSuspensions &&
        hasFixedStack(function) && failed(coroutines.convert(function, awaits)))
      return failure();
  }
  return success();
}

namespace {

struct TaskCoroutinesPass
    : braid::impl::BraidTaskCoroutinesPassBase<TaskCoroutinesPass> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk(
        [](ModuleOp module) { return WalkResult(makeCoroutines(module)); });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
