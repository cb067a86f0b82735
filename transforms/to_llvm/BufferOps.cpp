#include "braid/transforms/to_llvm/BufferOps.h"

#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/AsyncTypes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

/// How many of the last dimensions are known to form one block of memory.
static int64_t countContiguousDims(MemRefType type) {
  if (type.getLayout().isIdentity())
    return type.getRank();
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  int64_t count = 0, expected = 1;
  for (auto [size, stride] : llvm::zip_equal(llvm::reverse(type.getShape()),
                                             llvm::reverse(strides))) {
    if (size != 1 && stride != expected)
      break;
    ++count;
    if (ShapedType::isDynamic(size))
      break;
    expected *= size;
  }
  return count;
}

/// Emits one `memcpy` for each contiguous block. Upstream calls a library that
/// moves an element at a time unless all of both buffers is contiguous.
static void lowerCopy(Operation *op, Value source, Value target,
                      const LLVMTypeConverter &converter) {
  auto from = dyn_cast<MemRefType>(source.getType());
  auto to = dyn_cast<MemRefType>(target.getType());
  if (!from || !to || from.getElementType() != to.getElementType() ||
      !converter.convertType(from) || !converter.convertType(to))
    return;

  OpBuilder builder(op);
  Location loc = op->getLoc();
  auto toLLVM = [&](Value value) {
    return braid::castIfNeeded(builder, loc, value,
                               converter.convertType(value.getType()));
  };
  int64_t numLoops = from.getRank() - std::min(countContiguousDims(from),
                                               countContiguousDims(to));
  Value zero = arith::ConstantOp::create(builder, loc, builder.getIndexAttr(0));
  Value one = arith::ConstantOp::create(builder, loc, builder.getIndexAttr(1));
  Value blockSize = one;
  SmallVector<Value> indices;
  for (int64_t dim : llvm::seq(from.getRank())) {
    Value size = builder.createOrFold<memref::DimOp>(
        loc, from.isDynamicDim(dim) ? target : source, dim);
    if (dim < numLoops) {
      auto loop = scf::ForOp::create(builder, loc, zero, size, one);
      builder.setInsertionPointToStart(loop.getBody());
      indices.push_back(toLLVM(loop.getInductionVar()));
    } else {
      blockSize = builder.createOrFold<arith::MulIOp>(loc, blockSize, size);
    }
  }

  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Value end = LLVM::GEPOp::create(
      builder, loc, pointer, converter.convertType(from.getElementType()),
      LLVM::ZeroOp::create(builder, loc, pointer), toLLVM(blockSize));
  Value bytes =
      LLVM::PtrToIntOp::create(builder, loc, converter.getIndexType(), end);
  // The indices that are left out are zero.
  Value destination = LLVM::getStridedElementPtr(builder, loc, converter, to,
                                                 toLLVM(target), indices);
  Value origin = LLVM::getStridedElementPtr(builder, loc, converter, from,
                                            toLLVM(source), indices);
  LLVM::MemcpyOp::create(builder, loc, destination, origin, bytes,
                         /*isVolatile=*/false);
  op->erase();
}

/// The scope's region holds one block, so it must go before `scf` does.
static void lowerAllocaScope(memref::AllocaScopeOp op) {
  IRRewriter rewriter(op);
  Value stack = LLVM::StackSaveOp::create(
      rewriter, op.getLoc(), rewriter.getType<LLVM::LLVMPointerType>());
  Block &body = op.getBodyRegion().front();
  Operation *terminator = body.getTerminator();
  rewriter.inlineBlockBefore(&body, op);
  LLVM::StackRestoreOp::create(rewriter, op.getLoc(), stack);
  rewriter.replaceOp(op, terminator->getOperands());
  rewriter.eraseOp(terminator);
}

/// Whether stack memory could be named after an iteration of `loop`, by a
/// carried value or by a task. MLIR forbids that, but stock lowering allows it.
static bool mayKeepStackMemory(Operation *loop) {
  auto isPlain = [](Type type) {
    return type.isIntOrIndexOrFloat() || isa<VectorType, ComplexType>(type);
  };
  return !llvm::all_of(loop->getResultTypes(), isPlain) ||
         loop->walk([](Operation *op) {
               return WalkResult(failure(llvm::any_of(
                   op->getResultTypes(),
                   llvm::IsaPred<async::TokenType, async::ValueType>)));
             })
             .wasInterrupted();
}

/// Most loops are allocation scopes, so `--canonicalize` drops an explicit
/// scope from the end of one. Upstream's lowering then never frees the memory.
static void freeStackEachIteration(Operation *loop) {
  Block &body = loop->getRegion(0).front();
  auto builder = OpBuilder::atBlockBegin(&body);
  Value stack = LLVM::StackSaveOp::create(
      builder, loop->getLoc(), builder.getType<LLVM::LLVMPointerType>());
  builder.setInsertionPoint(body.getTerminator());
  LLVM::StackRestoreOp::create(builder, loop->getLoc(), stack);
}

static void freeStackInLoops(ModuleOp module) {
  SetVector<Operation *> scopes;
  module.walk([&](memref::AllocaOp op) {
    scopes.insert(op->getParentWithTrait<OpTrait::AutomaticAllocationScope>());
  });
  for (Operation *scope : scopes)
    if (isa_and_present<LoopLikeOpInterface>(scope) &&
        scope->getNumRegions() == 1 && !mayKeepStackMemory(scope))
      freeStackEachIteration(scope);
}

namespace {

struct LowerBufferOpsPass
    : PassWrapper<LowerBufferOpsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerBufferOpsPass)

  StringRef getName() const override { return "BraidLowerBufferOps"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, LLVM::LLVMDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    LLVMTypeConverter converter(
        &getContext(),
        LowerToLLVMOptions(&getContext(), DataLayout(getOperation())));
    freeStackInLoops(getOperation());
    getOperation().walk([&](Operation *op) {
      if (isa<memref::CopyOp, linalg::CopyOp>(op))
        lowerCopy(op, op->getOperand(0), op->getOperand(1), converter);
      else if (auto scope = dyn_cast<memref::AllocaScopeOp>(op))
        lowerAllocaScope(scope);
    });
  }
};

} // namespace

std::unique_ptr<Pass> braid::createLowerBufferOpsPass() {
  return std::make_unique<LowerBufferOpsPass>();
}
