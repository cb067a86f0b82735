#include "Graphs.h"
#include "Launches.h"
#include "Ownership.h"
#include "Tokens.h"
#include "braid/runtime/cuda/Cuda.h"
#include "braid/transforms/gpu/Passes.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/Editing.h"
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
  explicit StreamLowering(ModuleOp module)
      : symbols(module), runtime(symbols), rewriter(module.getContext()),
        pointer(rewriter.getType<LLVM::LLVMPointerType>()),
        token(rewriter.getType<gpu::AsyncTokenType>()) {}

  LogicalResult run(FunctionOpInterface function);

private:
  Value cast(Location loc, Type type, Value value) {
    return castIfNeeded(rewriter, loc, value, type);
  }
  template <typename Function, typename... Arguments>
  Value call(Location loc, Function callee, Arguments... arguments) {
    return runtime.call(rewriter, loc, callee, arguments...);
  }
  Value acquire(Location loc, MutableArrayRef<OpOperand> dependencies,
                Value stream = nullptr);
  void lowerGpuOp(gpu::AsyncOpInterface op);
  void lowerOther(Operation *op);

  SymbolTable symbols;
  RuntimeCalls runtime;
  IRRewriter rewriter;
  Type pointer;
  Type token;
  Ownership ownership;
};

/// Returns a stream that follows all of `dependencies`: `stream`, which is the
/// caller's, or else an owned one.
Value StreamLowering::acquire(Location loc,
                              MutableArrayRef<OpOperand> dependencies,
                              Value stream) {
  auto isMove = [&](OpOperand &use) { return ownership.moves.contains(&use); };
  OpOperand *reused = llvm::find_if(dependencies, [&](OpOperand &use) {
    return stream ? use.get() == stream : isMove(use);
  });
  if (stream)
    stream = cast(loc, pointer, stream);
  else if (reused == dependencies.end())
    stream = call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamCreate));
  else
    stream = cast(loc, pointer, reused->get());
  SmallVector<Value> ended;
  for (OpOperand &use : dependencies) {
    if (&use == reused)
      continue;
    Value other = cast(loc, pointer, use.get());
    Value event = call(loc, BRAID_RUNTIME_FUNCTION(mgpuEventCreate));
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuEventRecord), event, other);
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamWaitEvent), stream, event);
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuEventDestroy), event);
    if (isMove(use))
      ended.push_back(other);
  }
  for (Value other : ended)
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamDestroy), other);
  return stream;
}

void StreamLowering::lowerGpuOp(gpu::AsyncOpInterface op) {
  Location loc = op.getLoc();
  Value result = op.getAsyncToken();
  auto dependencies =
      op->getOpOperands().take_front(op.getAsyncDependencies().size());
  bool isWork = getRole(op) == Role::Device;
  Value borrowed;
  if (OpOperand *use = ownership.borrowed.lookup(op))
    borrowed = use->get();
  auto launch = dyn_cast<gpu::LaunchFuncOp>(*op);
  bool hasOwnStream = launch && launch.getAsyncObject();
  Value stream;
  if (result || isWork || borrowed || !dependencies.empty())
    stream = acquire(loc, dependencies, borrowed);
  // Upstream's pattern would drop it, and takes the stream from the dependency.
  if (hasOwnStream)
    launch.getAsyncObjectMutable().clear();
  if (result)
    rewriter.replaceAllUsesWith(result, cast(loc, token, stream));

  if (isWork || hasOwnStream) {
    rewriter.setInsertionPointAfter(makeAsync(op, cast(loc, token, stream)));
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
  if (!stream || result || hasOwnStream)
    return;
  call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamSynchronize), stream);
  if (!borrowed)
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamDestroy), stream);
}

/// Any other op passes on the tokens that it takes, so it must own them.
void StreamLowering::lowerOther(Operation *op) {
  for (OpOperand &use : op->getOpOperands())
    if (isToken(use.get()) && !ownership.moves.contains(&use))
      use.set(cast(op->getLoc(), token, acquire(op->getLoc(), use)));
}

LogicalResult StreamLowering::run(FunctionOpInterface function) {
  lowerGraphMarks(function, runtime);
  ownership = assignOwnership(function);
  SmallVector<Operation *> ops = getBodyOps(function);
  for (const Ownership::Drop &drop : ownership.drops) {
    rewriter.restoreInsertionPoint(drop.point);
    Location loc = drop.token.getLoc();
    call(loc, BRAID_RUNTIME_FUNCTION(mgpuStreamDestroy),
         cast(loc, pointer, drop.token));
  }
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto gpuOp = dyn_cast<gpu::AsyncOpInterface>(op))
      lowerGpuOp(gpuOp);
    else
      lowerOther(op);
  }
  return runtime.getStatus();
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

  // All of this comes first, as the patterns add symbols behind a table's back.
  DenseMap<ModuleOp, std::unique_ptr<StreamLowering>> lowerings;
  for (FunctionOpInterface function : functions) {
    auto module = function->getParentOfType<ModuleOp>();
    std::unique_ptr<StreamLowering> &streams = lowerings[module];
    if (!streams)
      streams = std::make_unique<StreamLowering>(module);
    if (failed(streams->run(function)))
      return failure();
  }

  for (FunctionOpInterface function : functions) {
    Block *symbols = function->getParentOfType<ModuleOp>().getBody();
    Operation *last = &symbols->back();
    auto ops = llvm::filter_to_vector(getBodyOps(function), isGpuHostOp);
    if (failed(applyPartialConversion(ops, target, frozen)))
      return failure();
    function->walk(LaunchLowering::freeStackAfter);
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
  using Base::Base;
  void runOnOperation() override {
    SmallVector<FunctionOpInterface> functions;
    LaunchLowering launches(barePointers);
    bool anyNeedsLowering = false;
    for (FunctionOpInterface function : getHostFunctions(getOperation())) {
      SmallVector<Operation *> ops = getBodyOps(function);
      for (Operation *op : ops)
        if (failed(launches.prepare(op)))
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
