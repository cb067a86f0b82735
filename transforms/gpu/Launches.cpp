#include "Launches.h"

#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::braid::gpu_detail {

static std::optional<size_t> countInPtx(StringRef ptx, StringRef kernel) {
  size_t start = ptx.find((".entry " + kernel + "(").str());
  if (start == StringRef::npos)
    return std::nullopt;
  return ptx.drop_front(start).split('(').second.split(')').first.count(',') +
         ptx.drop_front(start).split(')').first.contains(".param");
}

std::optional<size_t>
LaunchLowering::countParameters(gpu::LaunchFuncOp launch) {
  if (auto kernel = symbols.lookupNearestSymbolFrom<LLVM::LLVMFuncOp>(
          launch, launch.getKernel()))
    return kernel.getNumArguments();
  auto binary = symbols.lookupNearestSymbolFrom<gpu::BinaryOp>(
      launch, launch.getKernelModuleName());
  auto [entry, isNew] = counts.try_emplace({binary, launch.getKernel()});
  if (isNew && binary)
    for (auto object : binary.getObjects().getAsRange<gpu::ObjectAttr>())
      if (object.getFormat() == gpu::CompilationTarget::Assembly)
        entry->second = countInPtx(object.getObject(), launch.getKernelName());
  return entry->second;
}

static LogicalResult passBarePointers(gpu::LaunchFuncOp launch) {
  OpBuilder builder(launch);
  Location loc = launch.getLoc();
  LLVMTypeConverter converter(launch.getContext());
  for (OpOperand &operand : launch.getKernelOperandsMutable()) {
    auto type = dyn_cast<BaseMemRefType>(operand.get().getType());
    if (!type)
      continue;
    if (!LLVMTypeConverter::canConvertToBarePtr(type) ||
        !converter.convertType(type))
      return emitError(loc)
             << "cannot pass a " << type << " to a kernel as a bare pointer";
    operand.set(MemRefDescriptor(castIfNeeded(builder, loc, operand.get(),
                                              converter.convertType(type)))
                    .alignedPtr(builder, loc));
  }
  return success();
}

LogicalResult LaunchLowering::prepare(Operation *op) {
  if (isa<gpu::LaunchOp>(op))
    return emitError(op->getLoc())
           << "cannot lower gpu.launch; run --gpu-kernel-outlining first";
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (!launch)
    return success();
  if (symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(op, launch.getKernel()))
    return emitError(op->getLoc())
           << "cannot lower a launch of " << launch.getKernel()
           << ", which is still a gpu.func; compile its module first, for "
              "example with --convert-gpu-to-nvvm and --gpu-module-to-binary";

  size_t bare = launch.getNumKernelOperands(), expanded = bare;
  for (Type type : launch.getKernelOperands().getTypes()) {
    if (auto ranked = dyn_cast<MemRefType>(type))
      expanded += MemRefDescriptor::getNumUnpackedValues(ranked) - 1;
    expanded += isa<UnrankedMemRefType>(type);
  }
  size_t taken =
      countParameters(launch).value_or(barePointers ? bare : expanded);
  if (taken == expanded)
    return success();
  if (taken == bare)
    return passBarePointers(launch);
  return emitError(op->getLoc())
         << launch.getKernel() << " has " << taken
         << " parameters, but this launch gives it " << expanded << ", or "
         << bare << " with bare pointers";
}

void LaunchLowering::freeStackAfter(gpu::LaunchFuncOp launch) {
  OpBuilder builder(launch);
  Value stack = LLVM::StackSaveOp::create(
      builder, launch.getLoc(), builder.getType<LLVM::LLVMPointerType>());
  builder.setInsertionPointAfter(launch);
  LLVM::StackRestoreOp::create(builder, launch.getLoc(), stack);
}

} // namespace mlir::braid::gpu_detail
