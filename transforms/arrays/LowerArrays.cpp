#include "braid/dialect/arrays/ArrayOps.h"
#include "braid/runtime/arrays/Arrays.h"
#include "braid/transforms/arrays/Passes.h"
#include "braid/transforms/runtime_calls/RuntimeCalls.h"
#include "braid/transforms/support/Editing.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::braid {
#define GEN_PASS_DEF_LOWERARRAYSPASS
#include "braid/transforms/arrays/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

static_assert(maxArrayRank == BraidMaxRank);

namespace {

/// The stack memory of one call. Offsets come from the runtime's own header.
struct Frame {
  struct Operand {
    BraidArray descriptor;
    __uint128_t scalar;
  } operands[4];
  int64_t shape[BraidMaxRank], order[BraidMaxRank];
};

class Lowering {
public:
  explicit Lowering(ModuleOp module)
      : symbols(module), runtime(symbols), builder(module.getContext()),
        converter(module.getContext(),
                  LowerToLLVMOptions(module.getContext(), DataLayout(module))),
        loc(module.getLoc()), wordType(builder.getI64Type()),
        pointerType(builder.getType<LLVM::LLVMPointerType>()) {}

  template <typename OpTy>
  LogicalResult lower(OpTy op) {
    if (failed(begin(op)))
      return failure();
    emit(op);
    op.erase();
    return runtime.getStatus();
  }

private:
  LogicalResult begin(Operation *op);

  void emit(CShiftOp op);
  void emit(EOShiftOp op);
  void emit(PackOp op);
  void emit(UnpackOp op);
  void emit(ReshapeOp op);
  void emit(SpreadOp op);
  void emit(TransposeOp op);
  void emit(MatmulOp op);
  void emit(MatmulTransposeOp op);
  void emit(BesselJnOp op);
  void emit(BesselYnOp op);

  /// Passes a descriptor for each of `arrays`, then `others` and the position.
  template <typename Function, size_t N, typename... Others>
  void call(Function function, const Value (&arrays)[N], Others... others) {
    static_assert(N <= std::extent_v<decltype(Frame::operands)>);
    std::array<Value, N> descriptors;
    for (size_t index : llvm::seq(N))
      descriptors[index] = describe(arrays[index], index);
    std::apply(
        [&](auto... passed) {
          runtime.call(builder, loc, function, passed..., others...,
                       FileAndLine());
        },
        descriptors);
  }

  Value describe(Value operand, size_t index);
  Value getWord(int64_t value);
  Value toLLVM(Value value);
  Value getAddress(size_t offset);
  /// Stores indices as 64-bit words, and returns the address of the first.
  Value storeWords(size_t offset, ArrayRef<Value> words);

  SymbolTable symbols;
  RuntimeCalls runtime;
  OpBuilder builder;
  LLVMTypeConverter converter;
  DenseMap<Region *, Value> frames;
  /// These are of the op that is being lowered.
  Location loc;
  Value frame;
  Type wordType, pointerType;
};

} // namespace

/// The outermost region around `op` whose ops run one at a time on one stack.
static Region *getFrameRegion(Operation *op) {
  for (Operation *parent = op->getParentOp();
       isa<RegionBranchOpInterface>(parent) && !isa<TaskOpInterface>(parent) &&
       !parent->hasTrait<OpTrait::HasParallelRegion>() &&
       !parent->hasTrait<OpTrait::IsIsolatedFromAbove>();
       parent = op->getParentOp())
    op = parent;
  return op->getParentRegion();
}

LogicalResult Lowering::begin(Operation *op) {
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return op->emitOpError("is on tensors; run --braid-bufferize first");
  for (Type type : op->getOperandTypes())
    if (auto buffer = dyn_cast<MemRefType>(type);
        buffer && converter.getMemRefAddressSpace(buffer) != 0U)
      return op->emitOpError("needs buffers in the default address space, not ")
             << type;

  loc = op->getLoc();
  Region *frameRegion = getFrameRegion(op);
  Value &shared = frames[frameRegion];
  if (!shared) {
    builder.setInsertionPointToStart(&frameRegion->front());
    shared =
        LLVM::AllocaOp::create(builder, loc, pointerType, builder.getI8Type(),
                               getWord(sizeof(Frame)), alignof(Frame));
  }
  frame = shared;
  builder.setInsertionPoint(op);
  return success();
}

Value Lowering::getWord(int64_t value) {
  return LLVM::ConstantOp::create(builder, loc, wordType, value);
}

Value Lowering::toLLVM(Value value) {
  return castIfNeeded(builder, loc, value,
                      converter.convertType(value.getType()));
}

Value Lowering::getAddress(size_t offset) {
  if (offset == 0)
    return frame;
  return LLVM::GEPOp::create(builder, loc, pointerType, builder.getI8Type(),
                             frame, LLVM::GEPArg(static_cast<int32_t>(offset)));
}

Value Lowering::storeWords(size_t offset, ArrayRef<Value> words) {
  Value first = getAddress(offset);
  for (auto [index, given] : llvm::enumerate(words)) {
    Value word = toLLVM(given);
    if (word.getType() != wordType)
      word = LLVM::SExtOp::create(builder, loc, wordType, word);
    LLVM::StoreOp::create(builder, loc, word,
                          index ? getAddress(offset + index * sizeof(int64_t))
                                : first);
  }
  return first;
}

Value Lowering::describe(Value operand, size_t index) {
  if (!operand)
    return LLVM::ZeroOp::create(builder, loc, pointerType);
  size_t base = offsetof(Frame, operands) + index * sizeof(Frame::Operand);
  size_t descriptor = base + offsetof(Frame::Operand, descriptor);

  Value data;
  SmallVector<Value> sizes, strides;
  if (auto type = dyn_cast<MemRefType>(operand.getType())) {
    MemRefDescriptor buffer(toLLVM(operand));
    data = buffer.bufferPtr(builder, loc, converter, type);
    // A buffer from C need not fill in the strides that its type fixes.
    for (auto [dim, size, stride] :
         llvm::enumerate(type.getShape(), type.getStridesAndOffset().first)) {
      sizes.push_back(ShapedType::isDynamic(size)
                          ? buffer.size(builder, loc, dim)
                          : getWord(size));
      strides.push_back(ShapedType::isDynamic(stride)
                            ? buffer.stride(builder, loc, dim)
                            : getWord(stride));
    }
  } else {
    data = getAddress(base + offsetof(Frame::Operand, scalar));
    LLVM::StoreOp::create(builder, loc, toLLVM(operand), data);
  }

  Type element = converter.convertType(getElementTypeOrSelf(operand));
  LLVM::StoreOp::create(builder, loc, data,
                        getAddress(descriptor + offsetof(BraidArray, data)));
  storeWords(descriptor + offsetof(BraidArray, elementBytes),
             getWord(DataLayout().getTypeSize(element)));
  storeWords(descriptor + offsetof(BraidArray, rank), getWord(sizes.size()));
  if (!sizes.empty()) {
    storeWords(descriptor + offsetof(BraidArray, sizes), sizes);
    storeWords(descriptor + offsetof(BraidArray, strides), strides);
  }
  return getAddress(descriptor);
}

void Lowering::emit(CShiftOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidCShift),
       {op.getInto(), op.getArray(), op.getShift()}, op.getDim());
}

void Lowering::emit(EOShiftOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidEOShift),
       {op.getInto(), op.getArray(), op.getShift(), op.getBoundary()},
       op.getDim());
}

void Lowering::emit(PackOp op) {
  if (op.getInto())
    return call(BRAID_RUNTIME_FUNCTION(braidPack),
                {op.getInto(), op.getArray(), op.getMask(), op.getVector()});

  size_t result =
      offsetof(Frame, operands) + offsetof(Frame::Operand, descriptor);
  Value filled = getAddress(result), array = describe(op.getArray(), 1),
        mask = describe(op.getMask(), 2);
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(braidPackAllocate), filled,
               array, mask, FileAndLine());
  Value data =
      LLVM::LoadOp::create(builder, loc, pointerType,
                           getAddress(result + offsetof(BraidArray, data)));
  Value size = LLVM::LoadOp::create(
      builder, loc, wordType, getAddress(result + offsetof(BraidArray, sizes)));
  if (converter.getIndexType() != wordType)
    size = LLVM::TruncOp::create(builder, loc, converter.getIndexType(), size);

  Type type = op.getResult().getType();
  auto buffer =
      MemRefDescriptor::poison(builder, loc, converter.convertType(type));
  buffer.setAllocatedPtr(builder, loc, data);
  buffer.setAlignedPtr(builder, loc, data);
  buffer.setConstantOffset(builder, loc, 0);
  buffer.setSize(builder, loc, 0, size);
  buffer.setConstantStride(builder, loc, 0, 1);
  op->replaceAllUsesWith(
      UnrealizedConversionCastOp::create(builder, loc, type, Value(buffer)));
}

void Lowering::emit(UnpackOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidUnpack),
       {op.getInto(), op.getVector(), op.getMask(), op.getField()});
}

void Lowering::emit(ReshapeOp op) {
  SmallVector<Value> sizes, dims;
  auto dynamicSize = op.getSizes().begin();
  for (auto [dim, size] : llvm::enumerate(op.getStaticSizes())) {
    sizes.push_back(ShapedType::isDynamic(size) ? *dynamicSize++
                                                : getWord(size));
    dims.push_back(getWord(op.getOrder() ? (*op.getOrder())[dim] : dim));
  }
  Value shape = storeWords(offsetof(Frame, shape), sizes);
  Value order = storeWords(offsetof(Frame, order), dims);
  call(BRAID_RUNTIME_FUNCTION(braidReshape),
       {op.getInto(), op.getSource(), op.getPad()}, shape, order);
}

void Lowering::emit(SpreadOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidSpread), {op.getInto(), op.getSource()},
       op.getDim(), toLLVM(op.getCopies()));
}

void Lowering::emit(TransposeOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidTranspose), {op.getInto(), op.getMatrix()});
}

static BraidElementKind getKind(Value array) {
  Type type = getElementTypeOrSelf(array);
  if (type.isIntOrIndex())
    return type.isInteger(1) ? BraidBoolean : BraidInteger;
  return isa<ComplexType>(type) ? BraidComplex : BraidReal;
}

void Lowering::emit(MatmulOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidMatmul),
       {op.getInto(), op.getLhs(), op.getRhs()}, getKind(op.getLhs()));
}

void Lowering::emit(MatmulTransposeOp op) {
  call(BRAID_RUNTIME_FUNCTION(braidMatmulTranspose),
       {op.getInto(), op.getLhs(), op.getRhs()}, getKind(op.getLhs()));
}

void Lowering::emit(BesselJnOp op) {
  Value first = toLLVM(op.getFirst()), last = toLLVM(op.getLast());
  call(BRAID_RUNTIME_FUNCTION(braidBesselJn), {op.getInto()}, Value(op.getX()),
       first, last);
}

void Lowering::emit(BesselYnOp op) {
  Value first = toLLVM(op.getFirst()), last = toLLVM(op.getLast());
  call(BRAID_RUNTIME_FUNCTION(braidBesselYn), {op.getInto()}, Value(op.getX()),
       first, last);
}

namespace {

struct LowerArraysPass : braid::impl::LowerArraysPassBase<LowerArraysPass> {
  void runOnOperation() override {
    // Each module declares the functions that it calls.
    DenseMap<Operation *, std::unique_ptr<Lowering>> lowerings;
    auto lower = [&](auto op) {
      auto module = op->template getParentOfType<ModuleOp>();
      std::unique_ptr<Lowering> &lowering = lowerings[module];
      if (!lowering)
        lowering = std::make_unique<Lowering>(module);
      return WalkResult(lowering->lower(op));
    };
    WalkResult walk = getOperation().walk([&](Operation *op) {
      return TypeSwitch<Operation *, WalkResult>(op)
          .Case<
#define GET_OP_LIST
#include "braid/dialect/arrays/ArrayOps.cpp.inc"
              >(lower)
          .Default(WalkResult::advance());
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
