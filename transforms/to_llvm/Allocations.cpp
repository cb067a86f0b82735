#include "braid/transforms/to_llvm/Allocations.h"

#include "braid/runtime/Runtime.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::braid;

/// Beyond any address space, and far from where a count of bytes wraps.
static constexpr double maxElements = 0x1p48;

static void check(TypedValue<MemRefType> buffer, ValueRange dynamicSizes,
                  bool mayBeNull, RuntimeCalls &calls) {
  Location loc = buffer.getLoc();
  OpBuilder builder(loc.getContext());
  builder.setInsertionPointAfterValue(buffer);
  auto constant = [&](TypedAttr value) -> Value {
    return arith::ConstantOp::create(builder, loc, value);
  };

  // The product is a float, which cannot wrap.
  double staticElements = 1;
  for (int64_t size : buffer.getType().getShape())
    staticElements *= ShapedType::isDynamic(size) ? 1 : double(size);
  Value elements = constant(builder.getF64FloatAttr(staticElements));
  Value zero = constant(builder.getIndexAttr(0)), leastSize = zero;
  for (Value size : dynamicSizes) {
    leastSize = arith::MinSIOp::create(builder, loc, leastSize, size);
    Value factor = arith::SIToFPOp::create(
        builder, loc, elements.getType(),
        arith::IndexCastOp::create(builder, loc, builder.getI64Type(), size));
    elements = arith::MulFOp::create(builder, loc, elements, factor);
  }

  Value isBad = builder.createOrFold<arith::CmpFOp>(
      loc, arith::CmpFPredicate::OGT, elements,
      constant(builder.getF64FloatAttr(maxElements)));
  auto refuseIf = [&](arith::CmpIPredicate predicate, Value value) {
    isBad = builder.createOrFold<arith::OrIOp>(
        loc, builder.createOrFold<arith::CmpIOp>(loc, predicate, value, zero),
        isBad);
  };
  refuseIf(arith::CmpIPredicate::slt, leastSize);
  if (mayBeNull)
    refuseIf(
        arith::CmpIPredicate::eq,
        memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, buffer));
  builder.setInsertionPointToStart(
      scf::IfOp::create(builder, loc, isBad).thenBlock());
  calls.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidFailAllocation),
             elements, leastSize, FileAndLine());
}

namespace {
struct CheckAllocationsPass
    : PassWrapper<CheckAllocationsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckAllocationsPass)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, LLVM::LLVMDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    RuntimeCalls calls(symbols);
    // Nested modules are not run on the host.
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      function->walk([&](Operation *op) {
        if (auto alloc = dyn_cast<memref::AllocOp>(op))
          check(alloc.getMemref(), alloc.getDynamicSizes(), /*mayBeNull=*/true,
                calls);
        // This is how a loop gives a spare buffer its shape.
        if (auto view = dyn_cast<memref::ReinterpretCastOp>(op);
            view && !view.getSizes().empty() &&
            view.getType().getLayout().isIdentity())
          check(view.getResult(), view.getSizes(), /*mayBeNull=*/false, calls);
        // And this is what becomes of an allocation in an arena.
        if (auto view = dyn_cast<memref::ViewOp>(op);
            view && !view.getSizes().empty())
          check(view.getResult(), view.getSizes(), /*mayBeNull=*/false, calls);
      });
    if (failed(calls.getStatus()))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> braid::createCheckAllocationsPass() {
  return std::make_unique<CheckAllocationsPass>();
}
