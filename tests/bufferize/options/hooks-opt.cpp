// An embedder's tool. Each pipeline sets some of the bufferizer's hooks.

#include "braid/tools/Upstream.h"
#include "braid/transforms/Pipeline.h"
#include "braid/transforms/Register.h"
#include "braid/transforms/bufferize/Bufferize.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;
using namespace mlir::braid;

/// Takes 32-bit elements from the program's own `@pool_allocate`.
static FailureOr<Value> allocateFromPool(OpBuilder &builder, Location loc,
                                         MemRefType type, ValueRange sizes,
                                         unsigned) {
  int64_t staticBytes = 4;
  for (int64_t size : type.getShape())
    staticBytes *= ShapedType::isDynamic(size) ? 1 : size;
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
  };
  Value bytes = constant(staticBytes);
  for (Value size : sizes)
    bytes = arith::MulIOp::create(builder, loc, bytes, size);
  auto block = func::CallOp::create(
      builder, loc, "pool_allocate",
      TypeRange(MemRefType::get({ShapedType::kDynamic}, builder.getI8Type())),
      ValueRange(bytes));
  return Value(memref::ViewOp::create(builder, loc, type, block.getResult(0),
                                      constant(0), sizes));
}

static LogicalResult freeToPool(OpBuilder &builder, Location loc,
                                Value buffer) {
  Value address =
      memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, buffer);
  func::CallOp::create(builder, loc, "pool_free", TypeRange(),
                       ValueRange(address));
  return success();
}

static LogicalResult copyWithLinalg(OpBuilder &builder, Location loc,
                                    Value from, Value to) {
  linalg::CopyOp::create(builder, loc, from, to);
  return success();
}

static void usePool(BufferizeOptions &options) {
  options.allocationFn = allocateFromPool;
  options.deallocationFn = freeToPool;
  options.memCpyFn = [](OpBuilder &builder, Location loc, Value from,
                        Value to) {
    func::CallOp::create(builder, loc, "count_copy", TypeRange(), ValueRange());
    return copyWithLinalg(builder, loc, from, to);
  };
}

/// Options as they were written for One-Shot Bufferize on a kernel.
static bufferization::BufferizationOptions getKernelOptions() {
  bufferization::BufferizationOptions options;
  options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                            ValueRange sizes, unsigned) -> FailureOr<Value> {
    return Value(memref::AllocaOp::create(builder, loc, type, sizes));
  };
  options.memCpyFn = copyWithLinalg;
  options.opFilter.denyOperation<arith::ConstantOp>();
  return options;
}

static void useSpaces(BufferizeOptions &options) {
  options.defaultMemorySpaceFn = [](TensorType type) -> Attribute {
    return Builder(type.getContext()).getI64IntegerAttr(1);
  };
  options.functionArgTypeConverterFn = [](auto type, Attribute space,
                                          func::FuncOp function, const auto &) {
    auto tensor = cast<TensorType>(type);
    using Result = BufferizeOptions::FunctionArgTypeConverterFn::result_type;
    return cast<Result>(
        function.getName() == "strided"
            ? bufferization::getMemRefTypeWithFullyDynamicLayout(tensor, space)
            : bufferization::getMemRefTypeWithStaticIdentityLayout(tensor));
  };
  options.opFilter.denyOperation<tensor::SplatOp>();
}

static void useOtherSpace(BufferizeOptions &options) {
  options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                            ValueRange sizes, unsigned) -> FailureOr<Value> {
    if (!sizes.empty())
      return failure();
    MemRefType placed =
        MemRefType::Builder(type).setMemorySpace(builder.getI64IntegerAttr(3));
    return Value(memref::AllocOp::create(builder, loc, placed));
  };
}

static void add(StringRef flag, void (*change)(BufferizeOptions &)) {
  PassPipelineRegistration<>(flag, "", [=](OpPassManager &passes) {
    BufferizeOptions options;
    change(options);
    passes.addPass(createBufferizePassWith(options));
  });
}

int main(int argc, char **argv) {
  registerUpstreamPasses();
  registerPasses();
  add("with-pool", usePool);
  add("with-spaces", useSpaces);
  add("with-other-space", useOtherSpace);
  add("with-kernel-options", [](BufferizeOptions &options) {
    options = BufferizeOptions(getKernelOptions());
  });
  PassPipelineRegistration<>(
      "pipeline-with-linalg-copy", "", [](OpPassManager &passes) {
        BufferizeOptions options;
        options.memCpyFn = copyWithLinalg;
        options.writableArguments = options.resultsMayAlias = true;
        options.frees = false;
        buildPipelineWith(passes, options);
      });

  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  return asMainReturnCode(MlirOptMain(argc, argv, "", registry));
}
