#include "Approximations.h"
#include "LoopNest.h"
#include "Outliner.h"
#include "braid/transforms/kernels/Lowering.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

namespace {
/// Builds the function of one kernel, and the operands of its call.
class KernelCall {
public:
  KernelCall(const Kernel &kernel, const Schedule &schedule, Outliner &outliner)
      : kernel(kernel), schedule(schedule), outliner(outliner),
        caller(kernel.op.getLoc(), kernel.op), callee(caller, schedule.width) {
    callee.setInsertionPointToStart(body.get());
  }

  void create();

private:
  Value pass(Value value);
  void passBuffer(Value memref);
  void passScalars();
  Value getExtent(int64_t loop);

  const Kernel &kernel;
  const Schedule &schedule;
  Outliner &outliner;
  std::unique_ptr<Block> body = std::make_unique<Block>();
  ImplicitLocOpBuilder caller;
  LaneBuilder callee;
  SmallVector<Value> operands;
  Environment environment;
};
} // namespace

Value KernelCall::pass(Value value) {
  if (matchPattern(value, m_Constant()))
    return callee.clone(*value.getDefiningOp())->getResult(0);
  operands.push_back(value);
  return body->addArgument(value.getType(), value.getLoc());
}

/// With bare pointers, kernels that differ only in their offsets are equal.
void KernelCall::passBuffer(Value memref) {
  auto [entry, isNew] = environment.buffers.try_emplace(memref);
  if (!isNew)
    return;
  Environment::Buffer &buffer = entry->second;
  Location loc = caller.getLoc();
  auto type = cast<MemRefType>(memref.getType());
  MemRefDescriptor descriptor(
      castIfNeeded(caller, loc, memref, outliner.converter.convertType(type)));
  buffer.pointer =
      pass(descriptor.bufferPtr(caller, loc, outliner.converter, type));
  buffer.strides = type.getStridesAndOffset().first;
  for (auto [dim, stride] : llvm::enumerate(buffer.strides))
    buffer.dynamicStrides.push_back(
        ShapedType::isDynamic(stride)
            ? pass(arith::IndexCastOp::create(
                  caller, caller.getIndexType(),
                  descriptor.stride(caller, loc, dim)))
            : Value());
}

void KernelCall::passScalars() {
  for (OpOperand *input : kernel.op.getDpsInputOperands())
    if (!isa<MemRefType>(input->get().getType()))
      environment.scalars[kernel.op.getMatchingBlockArgument(input)] =
          pass(input->get());
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(kernel.op->getRegions(), captured);
  for (Value value : captured)
    if (!isa<MemRefType>(value.getType()))
      environment.scalars[value] = pass(value);
}

Value KernelCall::getExtent(int64_t loop) {
  if (!ShapedType::isDynamic(kernel.extents[loop]))
    return getIndex(caller, caller.getLoc(), kernel.extents[loop]);
  auto [operand, dim] = findExtent(kernel.op, loop);
  return memref::DimOp::create(caller, operand, dim);
}

void KernelCall::create() {
  SmallVector<Value> steps, extents;
  while (schedule.threadLoop >= 0 && steps.size() < 2)
    steps.push_back(body->addArgument(caller.getIndexType(), caller.getLoc()));
  for (const Access &access : llvm::make_second_range(kernel.loads))
    passBuffer(access.source);
  for (const Access &access : kernel.stores)
    passBuffer(access.source);
  passScalars();
  for (int64_t loop : llvm::seq(kernel.getNumLoops())) {
    extents.push_back(getExtent(loop));
    environment.extents.push_back(pass(extents.back()));
  }

  emitLoopNest(callee, kernel, schedule, environment, steps);
  if (schedule.fastMath)
    approximateMath(*body);
  func::FuncOp function =
      outliner.addFunction(std::move(body), caller.getLoc());
  if (steps.empty()) {
    func::CallOp::create(caller, function, operands);
    return;
  }
  Value count = caller.createOrFold<arith::CeilDivUIOp>(
      extents[schedule.threadLoop],
      getIndex(caller, caller.getLoc(), schedule.getStep(schedule.threadLoop)));
  outliner.callOnThreads(caller, caller.getLoc(), function, count,
                         schedule.cycles, extents, operands);
}

LogicalResult braid::lowerKernels(ModuleOp module) {
  SmallVector<linalg::LinalgOp> ops;
  for (auto function : module.getOps<FunctionOpInterface>())
    function->walk([&](linalg::LinalgOp op) {
      if (op->hasAttr(scheduleName) && op.hasPureBufferSemantics())
        ops.push_back(op);
    });
  if (ops.empty())
    return success();

  Outliner outliner(module);
  auto isLowerable = [&](const Access &access) {
    return outliner.converter.convertType(access.source.getType());
  };
  for (linalg::LinalgOp op : ops) {
    std::optional<Kernel> kernel = Kernel::analyze(op);
    if (!kernel || !llvm::all_of(kernel->stores, isLowerable) ||
        !llvm::all_of(llvm::make_second_range(kernel->loads), isLowerable))
      continue;
    // A transform may have changed the op and kept its attributes.
    std::optional<Schedule> schedule =
        Schedule::read(op->getAttr(scheduleName), *kernel);
    if (!schedule) {
      emitWarning(op.getLoc())
          << scheduleName << " does not suit this op, which gets plain loops";
      continue;
    }
    KernelCall(*kernel, *schedule, outliner).create();
    op->erase();
  }
  return outliner.getStatus();
}
