#include "braid/tools/run/Statistics.h"

#include "braid/runtime/Counters.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/Format.h"

#include <mutex>

using namespace mlir;
using namespace mlir::braid;

namespace {

struct BufferCounts {
  std::mutex mutex;
  DenseMap<uintptr_t, int64_t> liveSizes;
  int64_t allocations = 0, frees = 0, copies = 0, liveBytes = 0, peakBytes = 0;
};

} // namespace

static BufferCounts buffers;
static runtime::Counters tasks;

extern "C" void braidRunCountAllocation(uintptr_t address, int64_t bytes) {
  std::lock_guard lock(buffers.mutex);
  ++buffers.allocations;
  buffers.liveSizes[address] = bytes;
  buffers.liveBytes += bytes;
  buffers.peakBytes = std::max(buffers.peakBytes, buffers.liveBytes);
}

extern "C" void braidRunCountFree(uintptr_t address) {
  std::lock_guard lock(buffers.mutex);
  ++buffers.frees;
  buffers.liveBytes -= buffers.liveSizes.lookup(address);
  buffers.liveSizes.erase(address);
}

extern "C" void braidRunCountCopy() {
  std::lock_guard lock(buffers.mutex);
  ++buffers.copies;
}

static Value computeBytes(OpBuilder &builder, Operation *op,
                          const DataLayout &layout) {
  Location loc = op->getLoc();
  auto type = cast<MemRefType>(op->getResult(0).getType());
  int64_t staticBytes = layout.getTypeSize(type.getElementType());
  for (int64_t size : type.getShape())
    staticBytes *= ShapedType::isDynamic(size) ? 1 : size;
  Value bytes = arith::ConstantOp::create(builder, loc,
                                          builder.getIndexAttr(staticBytes));
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      bytes = arith::MulIOp::create(
          builder, loc, bytes,
          memref::DimOp::create(builder, loc, op->getResult(0), dim));
  return bytes;
}

static void count(Operation *op, RuntimeCalls &calls,
                  const DataLayout &layout) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  auto getAddress = [&](Value buffer) -> Value {
    return memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, buffer);
  };
  if (isa<memref::AllocOp>(op) ||
      (op->getName().getStringRef() == "braid.pack" &&
       llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>))) {
    builder.setInsertionPointAfter(op);
    Value bytes = computeBytes(builder, op, layout);
    calls.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunCountAllocation),
               getAddress(op->getResult(0)), bytes);
  } else if (auto dealloc = dyn_cast<memref::DeallocOp>(op)) {
    calls.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunCountFree),
               getAddress(dealloc.getMemref()));
  } else if (isa<memref::CopyOp>(op) ||
             op->getName().getStringRef() == "linalg.copy") {
    calls.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidRunCountCopy));
  }
}

namespace {

struct CountBuffersPass
    : PassWrapper<CountBuffersPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CountBuffersPass)

  void getDependentDialects(DialectRegistry &registry) const override {
    getStepDialects(registry);
  }

  void runOnOperation() override {
    // Some ops hide allocations, copies and frees.
    if (failed(expandOps(getOperation())))
      return signalPassFailure();
    SymbolTable symbols(getOperation());
    RuntimeCalls calls(symbols);
    DataLayout layout(getOperation());
    // Nested modules are not run on the host.
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      function->walk([&](Operation *op) { count(op, calls, layout); });
    if (failed(calls.getStatus()))
      signalPassFailure();
  }
};

} // namespace

void braid::addCountingPasses(OpPassManager &passes) {
  passes.addPass(std::make_unique<CountBuffersPass>());
}

void braid::startCounting() { runtime::counters = &tasks; }

void braid::printStatistics(raw_ostream &out,
                            std::chrono::duration<double> compileTime,
                            std::chrono::duration<double> runTime) {
  out << llvm::format("compile time: %.6f s\n", compileTime.count())
      << llvm::format("run time: %.6f s\n", runTime.count())
      << "allocations: " << buffers.allocations << '\n'
      << "frees: " << buffers.frees << '\n'
      << "copies: " << buffers.copies << '\n'
      << "peak bytes: " << buffers.peakBytes << '\n'
      << "tasks: " << tasks.tasksStarted << '\n'
      << "task objects leaked: " << tasks.liveBlocks << '\n';
}
