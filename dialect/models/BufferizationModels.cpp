// The model keeps one invariant: each carried tensor has a writable buffer that
// nothing else sees. Inits get that by counting as written, and yielded values
// by a copy wherever the analysis cannot show it.

#include "braid/dialect/models/BufferizationModels.h"

#include "braid/dialect/Ops.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::bufferization;

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static MutableArrayRef<OpOperand> getPassedOn(Block &block) {
  Operation *terminator = block.getTerminator();
  return terminator->getOpOperands().drop_front(isa<ConditionOp>(terminator));
}

static std::optional<unsigned> findTiedInit(WhileOp loop, unsigned result,
                                            const AnalysisState &state);

/// Follows updates back to the argument of its block that `value` began as.
static BlockArgument traceToArgument(Value value, const AnalysisState &state) {
  Block *block = value.getParentBlock();
  while (isa<OpResult>(value)) {
    if (auto inner = value.getDefiningOp<WhileOp>()) {
      std::optional<unsigned> slot =
          findTiedInit(inner, cast<OpResult>(value).getResultNumber(), state);
      if (!slot)
        return nullptr;
      value = inner.getInits()[*slot];
      continue;
    }
    AliasingOpOperandList sources = state.getAliasingOpOperands(value);
    if (sources.getNumAliases() != 1 ||
        sources.begin()->relation != BufferRelation::Equivalent)
      return nullptr;
    value = sources.begin()->opOperand->get();
  }
  auto argument = cast<BlockArgument>(value);
  return argument.getOwner() == block ? argument : nullptr;
}

/// The init that the given result is an update of, through both regions.
static std::optional<unsigned> findTiedInit(WhileOp loop, unsigned result,
                                            const AnalysisState &state) {
  BlockArgument before =
      traceToArgument(loop.getConditionOp().getArgs()[result], state);
  if (!before || before.getOwner() != loop.getBeforeBody())
    return std::nullopt;
  unsigned slot = before.getArgNumber();
  if (traceToArgument(loop.getYieldOp().getResults()[slot], state) !=
      loop.getAfterArguments()[result])
    return std::nullopt;
  return slot;
}

namespace {
/// For each result, the init that it is an update of. The other tensors may
/// trade places freely.
struct Pairing {
  Pairing(WhileOp loop, const AnalysisState &state) {
    for (OpResult result : loop.getResults()) {
      unsigned index = result.getResultNumber();
      if (!isTensor(result))
        continue;
      if (std::optional<unsigned> slot = findTiedInit(loop, index, state)) {
        resultOf[*slot] = index;
        initOf[index] = *slot;
      }
    }
  }
  llvm::SmallDenseMap<unsigned, unsigned> initOf, resultOf;
};
} // namespace

/// Where a view has a conflict, a copy of it has taken over its uses by now.
/// The analysis still knows the buffer by the name of the view.
static Value getAnalyzedName(Value value) {
  auto alloc = value.getDefiningOp<AllocTensorOp>();
  Value view = alloc ? alloc.getCopy() : nullptr;
  return view && view.hasOneUse() ? view : value;
}

/// Copies each value that `block` passes on unless it is the only way to see a
/// writable buffer. `homes` maps a position to the argument whose buffer may go
/// there and nowhere else.
static LogicalResult
makeExclusive(Block &block,
              const llvm::SmallDenseMap<unsigned, unsigned> &homes,
              RewriterBase &rewriter, const OneShotAnalysisState &analysis,
              const BufferizationState &state) {
  SetVector<Value> taken;
  llvm::SmallDenseSet<unsigned> staysHome;
  MutableArrayRef<OpOperand> operands = getPassedOn(block);
  for (auto [position, index] : homes)
    if (analysis.areEquivalentBufferizedValues(operands[position].get(),
                                               block.getArgument(index)))
      staysHome.insert(position);
  for (auto [position, index] : homes)
    taken.insert(block.getArgument(index));

  rewriter.setInsertionPoint(block.getTerminator());
  for (auto [position, operand] : llvm::enumerate(operands)) {
    Value value = operand.get();
    if (!isTensor(value) || staysHome.contains(position))
      continue;
    auto isInside = [&](Value alias) {
      return block.getParent()->isAncestor(alias.getParentRegion());
    };
    bool isExclusive =
        isInside(value) && llvm::none_of(taken, [&](Value other) {
          return other == value ||
                 analysis.areAliasingBufferizedValues(other, value) ||
                 analysis.areAliasingBufferizedValues(getAnalyzedName(other),
                                                      getAnalyzedName(value));
        });
    analysis.applyOnAliases(value, [&](Value alias) {
      isExclusive &= isInside(alias) && analysis.isWritable(alias);
    });
    if (isExclusive) {
      taken.insert(value);
      continue;
    }
    FailureOr<Value> copy =
        allocateTensorForShapedValue(rewriter, operand.getOwner()->getLoc(),
                                     value, analysis.getOptions(), state);
    if (failed(copy))
      return failure();
    rewriter.modifyOpInPlace(operand.getOwner(),
                             [&, &operand = operand] { operand.set(*copy); });
  }
  return success();
}

/// Upstream would cast any strides to the dynamic ones of an identity layout.
static FailureOr<Value> castOrCopy(OpBuilder &builder, Value buffer,
                                   MemRefType type,
                                   const BufferizationOptions &options) {
  if (type.hasStaticShape() || !type.getLayout().isIdentity() ||
      cast<MemRefType>(buffer.getType()).getLayout().isIdentity())
    return castOrReallocMemRefValue(builder, buffer, type, options);
  Location loc = buffer.getLoc();
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(memref::DimOp::create(builder, loc, buffer, dim));
  FailureOr<Value> copy = options.createAlloc(builder, loc, type, sizes);
  if (failed(copy) || failed(options.createMemCpy(builder, loc, buffer, *copy)))
    return failure();
  return copy;
}

namespace {
struct WhileModel
    : BufferizableOpInterface::ExternalModel<WhileModel, WhileOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return true;
  }
  bool isWritable(Operation *, Value, const AnalysisState &) const {
    return true;
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &init,
                                      const AnalysisState &state) const {
    auto loop = cast<WhileOp>(op);
    Pairing pairing(loop, state);
    unsigned slot = init.getOperandNumber();
    if (auto paired = pairing.resultOf.find(slot);
        paired != pairing.resultOf.end()) {
      unsigned index = paired->second;
      bool isSame = state.areEquivalentBufferizedValues(
                        loop.getBeforeArguments()[slot],
                        loop.getConditionOp().getArgs()[index]) &&
                    state.areEquivalentBufferizedValues(
                        loop.getAfterArguments()[index],
                        loop.getYieldOp().getResults()[slot]);
      return {{loop.getResult(index),
               isSame ? BufferRelation::Equivalent : BufferRelation::Unknown,
               /*isDefinite=*/isSame}};
    }
    AliasingValueList aliases;
    for (OpResult result : loop.getResults())
      if (isTensor(result) &&
          !pairing.initOf.contains(result.getResultNumber()))
        aliases.addAlias(
            {result, BufferRelation::Unknown, /*isDefinite=*/false});
    return aliases;
  }

  LogicalResult verifyAnalysis(Operation *op, const AnalysisState &) const {
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (isa<UnrankedTensorType>(type))
        return op->emitOpError(
                   "needs ranked tensors to be bufferized, but carries ")
               << type;
    return success();
  }

  LogicalResult resolveConflicts(Operation *op, RewriterBase &rewriter,
                                 const AnalysisState &analysis,
                                 const BufferizationState &state) const {
    auto loop = cast<WhileOp>(op);
    OpBuilder::InsertionGuard guard(rewriter);
    Pairing pairing(loop, analysis);
    if (failed(
            cast<BufferizableOpInterface>(op).resolveTensorOpOperandConflicts(
                rewriter, analysis, state)))
      return failure();
    // Without an analysis, every write is preceded by a copy anyway.
    const auto *oneShot = dyn_cast<OneShotAnalysisState>(&analysis);
    if (!oneShot)
      return success();
    return failure(failed(makeExclusive(*loop.getBeforeBody(), pairing.initOf,
                                        rewriter, *oneShot, state)) ||
                   failed(makeExclusive(*loop.getAfterBody(), pairing.resultOf,
                                        rewriter, *oneShot, state)));
  }

  /// A carried type depends on the init alone, so no query goes round the loop.
  FailureOr<BufferLikeType> getBufferType(Operation *op, Value value,
                                          const BufferizationOptions &options,
                                          const BufferizationState &state,
                                          SmallVector<Value> &stack) const {
    auto loop = cast<WhileOp>(op);
    auto argument = dyn_cast<BlockArgument>(value);
    unsigned index = argument ? argument.getArgNumber()
                              : cast<OpResult>(value).getResultNumber();
    bool isPassedOn = !argument || argument.getOwner() == loop.getAfterBody();
    Value source =
        (isPassedOn ? loop.getConditionOp().getArgs() : loop.getInits())[index];
    // The loop is only half rewritten.
    if (auto buffer = dyn_cast<BufferLikeType>(source.getType()))
      return buffer;
    FailureOr<BufferLikeType> init =
        bufferization::getBufferType(source, options, state, stack);
    auto ranked = dyn_cast_or_null<MemRefType>(init.value_or(nullptr));
    if (isPassedOn || !ranked || ranked.getLayout().isIdentity())
      return init;
    return cast<BufferLikeType>(getMemRefTypeWithFullyDynamicLayout(
        cast<TensorType>(value.getType()), ranked.getMemorySpace()));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto loop = cast<WhileOp>(op);
    SmallVector<Type> beforeTypes, afterTypes;
    auto getTypes = [&](Block *block, SmallVector<Type> &types) {
      return llvm::all_of(block->getArguments(), [&](Value argument) {
        types.push_back(isTensor(argument) ? bufferization::getBufferType(
                                                 argument, options, state)
                                                 .value_or(nullptr)
                                           : argument.getType());
        return bool(types.back());
      });
    };
    auto convert = [&](MutableArrayRef<OpOperand> operands, TypeRange types) {
      for (auto [operand, type] : llvm::zip_equal(operands, types)) {
        if (!isTensor(operand.get()))
          continue;
        rewriter.setInsertionPoint(operand.getOwner());
        FailureOr<Value> buffer =
            getBuffer(rewriter, operand.get(), options, state);
        if (succeeded(buffer) && buffer->getType() != type)
          buffer =
              castOrCopy(rewriter, *buffer, cast<MemRefType>(type), options);
        if (failed(buffer))
          return false;
        rewriter.modifyOpInPlace(operand.getOwner(), [&, &operand = operand] {
          operand.set(*buffer);
        });
      }
      return true;
    };
    if (!getTypes(loop.getBeforeBody(), beforeTypes) ||
        !getTypes(loop.getAfterBody(), afterTypes) ||
        !convert(op->getOpOperands(), beforeTypes) ||
        !convert(getPassedOn(*loop.getBeforeBody()), afterTypes) ||
        !convert(getPassedOn(*loop.getAfterBody()), beforeTypes))
      return op->emitOpError("has a carried tensor with no buffer type");

    rewriter.setInsertionPoint(op);
    auto onBuffers = WhileOp::create(rewriter, op->getLoc(), afterTypes,
                                     loop.getInits(), nullptr, nullptr);
    onBuffers->setAttrs(op->getAttrs());
    for (auto [from, to] :
         llvm::zip_equal(op->getRegions(), onBuffers->getRegions())) {
      rewriter.setInsertionPointToStart(&to.front());
      SmallVector<Value> arguments(to.getArguments());
      for (auto [old, argument] :
           llvm::zip_equal(from.getArguments(), arguments))
        if (isTensor(old))
          argument = ToTensorOp::create(rewriter, old.getLoc(), old.getType(),
                                        argument);
      rewriter.mergeBlocks(&from.front(), &to.front(), arguments);
    }
    replaceOpWithBufferizedValues(rewriter, op, onBuffers.getResults());
    return success();
  }
};

/// The loop resolves and rewrites its terminators' operands itself.
template <typename OpTy>
struct TerminatorModel
    : BufferizableOpInterface::ExternalModel<TerminatorModel<OpTy>, OpTy> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  bool mustBufferizeInPlace(Operation *, OpOperand &,
                            const AnalysisState &) const {
    return true;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }
  LogicalResult bufferize(Operation *op, RewriterBase &,
                          const BufferizationOptions &,
                          BufferizationState &) const {
    if (isa<WhileOp>(op->getParentOp()))
      return success();
    return op->emitOpError("passes a tensor out of a task, which needs "
                           "--braid-bufferize");
  }
};
} // namespace

void braid::registerBufferizationModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, BraidDialect *) {
    ConditionOp::attachInterface<TerminatorModel<ConditionOp>>(*context);
    WhileOp::attachInterface<WhileModel>(*context);
    YieldOp::attachInterface<TerminatorModel<YieldOp>>(*context);
  });
}
