#include "LowerGuards.h"
#include "braid/dialect/guards/GuardOps.h"
#include "braid/runtime/io/IO.h"
#include "braid/transforms/guards/Passes.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERIOPASS
#include "braid/transforms/guards/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

static BraidIoKind getKind(Type type) {
  if (isa<FloatType>(type))
    return type.isBF16() ? BraidIoBFloat : BraidIoFloat;
  return type.isUnsignedInteger() || type.isInteger(1) ? BraidIoUnsigned
                                                       : BraidIoSigned;
}

static unsigned getWidth(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

namespace {
/// Lowers one read or write. Its stack memory is a row of words: one for each
/// number to read, and then the layout of the array in transfer.
class TransferLowering {
public:
  TransferLowering(Operation *op, RuntimeCalls &runtime,
                   const LLVMTypeConverter &converter)
      : op(op), loc(op->getLoc()), builder(op), runtime(runtime),
        converter(converter), word(builder.getI64Type()),
        pointer(builder.getType<LLVM::LLVMPointerType>()) {}

  void lower(ReadOp read);
  void lower(WriteOp write);

private:
  template <typename OpTy, typename Function>
  void begin(OpTy transfer, Function function, int32_t flags);
  void reserveWords(int64_t numNumbers);
  template <typename Items, typename Transfer>
  void transferAll(Items items, Transfer transfer);
  template <typename Function>
  Value transferArray(Function function, Value array);
  void end(Value status);

  Value getWord(int64_t index) {
    return LLVM::GEPOp::create(builder, loc, pointer, word, words,
                               LLVM::GEPArg(static_cast<int32_t>(index)));
  }
  Value reinterpret(Value value, Type type);

  Operation *op;
  Location loc;
  OpBuilder builder;
  RuntimeCalls &runtime;
  const LLVMTypeConverter &converter;
  Type word, pointer;
  Value statement, stack, words;
  int64_t layoutStart = 0;
};
} // namespace

/// Between types of one size.
Value TransferLowering::reinterpret(Value value, Type type) {
  if (isa<FloatType>(type) != isa<FloatType>(value.getType()))
    return LLVM::BitcastOp::create(builder, loc, type, value);
  return castIfNeeded(builder, loc, value, type);
}

template <typename OpTy, typename Function>
void TransferLowering::begin(OpTy transfer, Function function, int32_t flags) {
  flags |= (transfer.getStatus() ? BraidIoHasStatus : 0) |
           (transfer.getReport() ? BraidIoReport : 0) |
           (transfer.getRewind() ? BraidIoRewind : 0);
  std::optional<StringRef> name = transfer.getPath();
  Value path = name ? runtime.getString(builder, loc, *name)
                    : LLVM::ZeroOp::create(builder, loc, pointer);
  statement = runtime.call(builder, loc, function, path, flags, FileAndLine());
}

void TransferLowering::reserveWords(int64_t numNumbers) {
  layoutStart = numNumbers;
  int64_t count = numNumbers;
  for (Type type : op->getOperandTypes())
    if (auto array = dyn_cast<MemRefType>(type))
      count = std::max(count, layoutStart + 2 * array.getRank() + 1);
  if (count == 0)
    return;
  // The op may be in a loop.
  stack = LLVM::StackSaveOp::create(builder, loc, pointer);
  words = LLVM::AllocaOp::create(
      builder, loc, pointer, word,
      LLVM::ConstantOp::create(builder, loc, word, count));
  if (numNumbers == 0)
    return;
  LLVM::MemsetOp::create(
      builder, loc, words,
      LLVM::ConstantOp::create(builder, loc, builder.getI8Type(), int64_t{0}),
      LLVM::ConstantOp::create(builder, loc, word, 8 * numNumbers),
      /*isVolatile=*/false);
}

template <typename Items, typename Transfer>
void TransferLowering::transferAll(Items items, Transfer transfer) {
  GuardOp::create(builder, loc, TypeRange(),
                  [&](OpBuilder &, Location, ValueRange) {
                    for (auto item : items)
                      CheckOp::create(builder, loc, transfer(item));
                    YieldOp::create(builder, loc);
                  });
}

template <typename Function>
Value TransferLowering::transferArray(Function function, Value array) {
  auto type = cast<MemRefType>(array.getType());
  MemRefDescriptor descriptor(reinterpret(array, converter.convertType(type)));
  int64_t rank = type.getRank();
  for (int64_t dim : llvm::seq(rank)) {
    Value size = descriptor.size(builder, loc, dim);
    LLVM::StoreOp::create(builder, loc, size, getWord(layoutStart + dim));
    Value stride = descriptor.stride(builder, loc, dim);
    LLVM::StoreOp::create(builder, loc, stride,
                          getWord(layoutStart + rank + dim));
  }
  Value first = descriptor.bufferPtr(builder, loc, converter, type);
  Type element = type.getElementType();
  return runtime.call(builder, loc, function, statement, getKind(element),
                      getWidth(element), first, rank, getWord(layoutStart));
}

void TransferLowering::end(Value status) {
  if (stack)
    LLVM::StackRestoreOp::create(builder, loc, stack);
  Value result =
      runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidIoEnd), statement);
  if (status)
    status.replaceAllUsesWith(result);
  op->erase();
}

void TransferLowering::lower(ReadOp read) {
  begin(read, BRAID_RUNTIME_FUNCTION(braidIoBeginRead), 0);
  reserveWords(static_cast<int64_t>(read.getValues().size()));
  int64_t next = 0;
  transferAll(read.getItems(), [&](ReadOp::Item item) {
    if (item.array)
      return transferArray(BRAID_RUNTIME_FUNCTION(braidIoReadArray),
                           item.array->get());
    Type type = item.result.getType();
    return runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidIoReadScalar),
                        statement, getKind(type), getWidth(type),
                        getWord(next++));
  });

  next = 0;
  for (Value number : read.getValues()) {
    Value bits = LLVM::LoadOp::create(builder, loc, word, getWord(next++));
    Type narrow = builder.getIntegerType(getWidth(number.getType()));
    if (narrow != word)
      bits = LLVM::TruncOp::create(builder, loc, narrow, bits);
    number.replaceAllUsesWith(reinterpret(bits, number.getType()));
  }
  end(read.getStatus());
}

void TransferLowering::lower(WriteOp write) {
  begin(write, BRAID_RUNTIME_FUNCTION(braidIoBeginWrite),
        write.getToStderr() ? BraidIoStandardError : 0);
  reserveWords(0);
  transferAll(write.getItems(), [&](Value item) {
    Type type = item.getType();
    if (isa<MemRefType>(type))
      return transferArray(BRAID_RUNTIME_FUNCTION(braidIoWriteArray), item);
    return runtime.call(
        builder, loc, BRAID_RUNTIME_FUNCTION(braidIoWriteScalar), statement,
        getKind(type), getWidth(type),
        reinterpret(item, builder.getIntegerType(getWidth(type))));
  });
  end(write.getStatus());
}

namespace {
struct LowerIOPass : braid::impl::LowerIOPassBase<LowerIOPass> {
  void runOnOperation() override;
};
} // namespace

void LowerIOPass::runOnOperation() {
  // A call names a function of the nearest symbol table.
  llvm::MapVector<Operation *, SmallVector<Operation *>> transfers;
  WalkResult walk = getOperation().walk([&](Operation *op) -> WalkResult {
    if (!isa<ReadOp, WriteOp>(op))
      return success();
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
      return op->emitOpError("still has a tensor; run --braid-pipeline first");
    transfers[SymbolTable::getNearestSymbolTable(op)].push_back(op);
    return success();
  });
  if (walk.wasInterrupted())
    return signalPassFailure();

  LLVMTypeConverter converter(&getContext());
  for (auto &[table, ops] : transfers) {
    SymbolTable symbols(table);
    RuntimeCalls runtime(symbols);
    for (Operation *op : ops) {
      TransferLowering lowering(op, runtime, converter);
      if (auto read = dyn_cast<ReadOp>(op))
        lowering.lower(read);
      else
        lowering.lower(cast<WriteOp>(op));
    }
    if (failed(runtime.getStatus()))
      return signalPassFailure();
  }
  guards::lowerGuards(getOperation());
}
