#include "Ownership.h"
#include "Tokens.h"
#include "braid/transforms/gpu/Passes.h"
#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace mlir::braid {

#define GEN_PASS_DEF_LOWERGPUTOKENSPASS
#include "braid/transforms/gpu/Passes.h.inc"

using namespace gpu_detail;

namespace {

/// Turns waits into calls, and leaves each device op asynchronous on the one
/// stream that it is to run on, which is all that upstream's patterns need.
/// Casts join streams to tokens until the types are replaced.
class StreamLowering {
public:
  explicit StreamLowering(MLIRContext *context)
      : rewriter(context), pointer(LLVM::LLVMPointerType::get(context)),
        token(gpu::AsyncTokenType::get(context)) {}

  void run(FunctionOpInterface function);

private:
  Value cast(Location loc, Type type, Value value);
  Value create(Location loc, StringRef callee);
  void call(Location loc, StringRef callee, ValueRange arguments);
  Value acquire(Location loc, MutableArrayRef<OpOperand> dependencies);
  void finish(Location loc, Value stream);
  void lowerGpuOp(gpu::AsyncOpInterface op);
  void lowerOther(Operation *op);

  IRRewriter rewriter;
  Type pointer;
  Type token;
  Ownership ownership;
};

Value StreamLowering::cast(Location loc, Type type, Value value) {
  return UnrealizedConversionCastOp::create(rewriter, loc, type, value)
      .getResult(0);
}

Value StreamLowering::create(Location loc, StringRef callee) {
  return FunctionCallBuilder(callee, pointer, {})
      .create(loc, rewriter, {})
      .getResult();
}

void StreamLowering::call(Location loc, StringRef callee,
                          ValueRange arguments) {
  FunctionCallBuilder(callee, rewriter.getType<LLVM::LLVMVoidType>(),
                      llvm::to_vector(arguments.getTypes()))
      .create(loc, rewriter, llvm::to_vector(arguments));
}

/// Returns an owned stream that follows all of `dependencies`.
Value StreamLowering::acquire(Location loc,
                              MutableArrayRef<OpOperand> dependencies) {
  auto isMove = [&](OpOperand &use) { return ownership.moves.contains(&use); };
  OpOperand *reused = llvm::find_if(dependencies, isMove);
  Value stream = reused == dependencies.end()
                     ? create(loc, "mgpuStreamCreate")
                     : cast(loc, pointer, reused->get());
  SmallVector<Value> ended;
  for (OpOperand &use : dependencies) {
    if (&use == reused)
      continue;
    Value other = cast(loc, pointer, use.get());
    Value event = create(loc, "mgpuEventCreate");
    call(loc, "mgpuEventRecord", {event, other});
    call(loc, "mgpuStreamWaitEvent", {stream, event});
    call(loc, "mgpuEventDestroy", event);
    if (isMove(use))
      ended.push_back(other);
  }
  for (Value other : ended)
    call(loc, "mgpuStreamDestroy", other);
  return stream;
}

void StreamLowering::finish(Location loc, Value stream) {
  call(loc, "mgpuStreamSynchronize", stream);
  call(loc, "mgpuStreamDestroy", stream);
}

void StreamLowering::lowerGpuOp(gpu::AsyncOpInterface op) {
  Location loc = op.getLoc();
  Value result = op.getAsyncToken();
  auto dependencies =
      op->getOpOperands().take_front(op.getAsyncDependencies().size());
  bool isWork = getRole(op) == Role::Device;
  Value stream;
  if (result || isWork || !dependencies.empty())
    stream = acquire(loc, dependencies);
  if (result)
    rewriter.replaceAllUsesWith(result, cast(loc, token, stream));

  if (isWork) {
    rewriter.setInsertionPointAfter(
        makeAsync(rewriter, op, cast(loc, token, stream)));
  } else if (auto alloc = dyn_cast<gpu::AllocOp>(*op)) {
    // Memory that is shared with the host is allocated at once, on no stream.
    auto direct = gpu::AllocOp::create(rewriter, loc, alloc.getType(), Type(),
                                       ValueRange(), alloc.getDynamicSizes(),
                                       alloc.getSymbolOperands(),
                                       /*hostShared=*/true);
    rewriter.replaceAllUsesWith(alloc.getMemref(), direct.getMemref());
    rewriter.setInsertionPointAfter(alloc);
    rewriter.eraseOp(alloc);
  } else if (isa<gpu::WaitOp>(op)) {
    rewriter.setInsertionPointAfter(op);
    rewriter.eraseOp(op);
  }
  if (stream && !result)
    finish(loc, stream);
}

/// Any other op passes on the tokens that it takes, so it must own them.
void StreamLowering::lowerOther(Operation *op) {
  for (OpOperand &use : op->getOpOperands())
    if (isToken(use.get()) && !ownership.moves.contains(&use))
      use.set(cast(op->getLoc(), token, acquire(op->getLoc(), use)));
}

void StreamLowering::run(FunctionOpInterface function) {
  ownership = assignOwnership(function);
  SmallVector<Operation *> ops = getOwnOps(function);
  for (const Ownership::Drop &drop : ownership.drops) {
    rewriter.restoreInsertionPoint(drop.point);
    Location loc = drop.token.getLoc();
    call(loc, "mgpuStreamDestroy", cast(loc, pointer, drop.token));
  }
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto gpuOp = dyn_cast<gpu::AsyncOpInterface>(op))
      lowerGpuOp(gpuOp);
    else
      lowerOther(op);
  }
}

bool isGpuHostOp(Operation *op) {
  return isa<gpu::AsyncOpInterface, gpu::HostRegisterOp, gpu::HostUnregisterOp,
             gpu::SetDefaultDeviceOp>(op);
}

bool mentionsToken(TypeRange types) {
  return llvm::any_of(types, [](Type type) {
    if (auto value = dyn_cast<TaskValueTypeInterface>(type))
      type = value.getPayloadType();
    return isa<gpu::AsyncTokenType>(type);
  });
}

bool needsLowering(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return mentionsToken(function.getArgumentTypes()) ||
           mentionsToken(function.getResultTypes());
  return isGpuHostOp(op) || mentionsToken(op->getResultTypes());
}

LogicalResult checkLaunch(Operation *op, SymbolTableCollection &symbols) {
  if (isa<gpu::LaunchOp>(op))
    return emitError(op->getLoc())
           << "cannot lower gpu.launch; run --gpu-kernel-outlining first";
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  if (launch &&
      symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(op, launch.getKernel()))
    return emitError(op->getLoc())
           << "cannot lower a launch of " << launch.getKernel()
           << ", which is still a gpu.func; compile its module first, for "
              "example with --convert-gpu-to-nvvm and --gpu-module-to-binary";
  return success();
}

/// Lowers the host's gpu ops, one function at a time.
LogicalResult lowerFunctions(MLIRContext *context,
                             ArrayRef<FunctionOpInterface> functions) {
  LLVMTypeConverter converter(context);
  RewritePatternSet patterns(context);
  populateGpuToLLVMConversionPatterns(converter, patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addIllegalDialect<gpu::GPUDialect>();
  target.addDynamicallyLegalOp<gpu::LaunchFuncOp>(
      [&](Operation *op) { return converter.isLegal(op); });

  StreamLowering streams(context);
  for (FunctionOpInterface function : functions) {
    Block *symbols = function->getParentOfType<ModuleOp>().getBody();
    Operation *last = &symbols->back();
    streams.run(function);
    auto ops = llvm::filter_to_vector(getOwnOps(function), isGpuHostOp);
    if (failed(applyPartialConversion(ops, target, frozen)))
      return failure();
    // Each call looks for its callee from the top of the module.
    while (Operation *declared = last->getNextNode())
      declared->moveBefore(&symbols->front());
  }
  return success();
}

/// Makes every token a pointer, inside other types too.
void replaceTokenTypes(ModuleOp module) {
  auto pointer = LLVM::LLVMPointerType::get(module.getContext());
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) {
    if (cast->getNumResults() == 1 && cast->getNumOperands() <= 1 &&
        (mentionsToken(cast->getOperandTypes()) ||
         mentionsToken(cast.getResultTypes())))
      casts.push_back(cast);
  });
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](gpu::AsyncTokenType) -> Type { return pointer; });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  IRRewriter rewriter(module.getContext());
  for (UnrealizedConversionCastOp cast : casts) {
    rewriter.setInsertionPoint(cast);
    if (cast.getInputs().empty())
      rewriter.replaceOp(
          cast, LLVM::ZeroOp::create(rewriter, cast.getLoc(), pointer));
    else if (cast.getInputs().getTypes() == cast.getResultTypes())
      rewriter.replaceOp(cast, cast.getInputs());
  }
}

struct LowerGpuTokensPass : impl::LowerGpuTokensPassBase<LowerGpuTokensPass> {
  void runOnOperation() override {
    SmallVector<FunctionOpInterface> functions;
    SymbolTableCollection symbols;
    bool anyNeedsLowering = false;
    for (FunctionOpInterface function : getHostFunctions(getOperation())) {
      SmallVector<Operation *> ops = getOwnOps(function);
      for (Operation *op : ops)
        if (failed(checkLaunch(op, symbols)))
          return signalPassFailure();
      if (!needsLowering(function) && llvm::none_of(ops, needsLowering))
        continue;
      anyNeedsLowering = true;
      if (!function.isExternal())
        functions.push_back(function);
    }
    if (!anyNeedsLowering)
      return markAllAnalysesPreserved();
    if (failed(lowerFunctions(&getContext(), functions)))
      return signalPassFailure();
    replaceTokenTypes(getOperation());
  }
};

} // namespace
} // namespace mlir::braid
