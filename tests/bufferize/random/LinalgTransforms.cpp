#include "LinalgTransforms.h"

#include "Check.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"

using namespace mlir;
using namespace mlir::braid;
using linalg::LinalgOp;

/// Upstream assumes, and does not check, that the body has no effects and that
/// an operand's indices grow with the loops.
static bool isTransformable(LinalgOp op) {
  return op.getNumLoops() &&
         (op.hasPureTensorSemantics() || op.hasPureBufferSemantics()) &&
         llvm::all_of(
             *op.getBlock(),
             [](Operation &inner) { return isMemoryEffectFree(&inner); }) &&
         (linalg::isaConvolutionOpInterface(op) ||
          llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
            return map.isProjectedPermutation(/*allowZeroInResults=*/true);
          }));
}

namespace {
class Transformer {
public:
  Transformer(ModuleOp module, std::mt19937 &random)
      : module(module), random(random), rewriter(module.getContext()) {}

  bool run() {
    bool changed = false;
    for (unsigned steps = 1 + pick(6); steps--;) {
      SmallVector<LinalgOp> ops;
      module.walk([&](LinalgOp op) {
        if (isTransformable(op))
          ops.push_back(op);
      });
      if (ops.empty())
        break;
      changed |= (pick(5) == 0 && fuseElementwise(ops)) ||
                 transform(ops[pick(ops.size())]);
    }
    return changed;
  }

private:
  unsigned pick(unsigned count) { return random() % count; }

  bool transform(LinalgOp op) {
    switch (pick(6)) {
    case 0:
      return tile(op, pickTiling(op));
    case 1:
      return tileAndFuse(op);
    case 2:
      return vectorize(op, {});
    case 3: {
      // Masked, with vectors that are longer than the loops.
      SmallVector<int64_t> sizes = op.getStaticLoopRanges();
      if (ShapedType::isDynamicShape(sizes))
        return tile(op, pickTiling(op));
      for (int64_t &size : sizes)
        size += size ? pick(3) : 1;
      return vectorize(op, sizes);
    }
    default:
      return tileToStaticSizes(op);
    }
  }

  /// Tile sizes of 0 to 4, where 0 leaves a loop whole.
  scf::SCFTilingOptions pickTiling(LinalgOp op) {
    scf::SCFTilingOptions options;
    bool isParallel = op.getNumParallelLoops() && pick(2);
    SmallVector<int64_t> sizes;
    for (utils::IteratorType type : op.getIteratorTypesArray())
      sizes.push_back(
          isParallel && type != utils::IteratorType::parallel ? 0 : pick(5));
    SmallVector<OpFoldResult> folded =
        getAsIndexOpFoldResult(module.getContext(), sizes);
    if (!isParallel) {
      auto order = llvm::to_vector(llvm::seq<int64_t>(sizes.size()));
      llvm::shuffle(order.begin(), order.end(), random);
      return options.setTileSizes(folded).setInterchange(order);
    }
    options.setLoopType(scf::SCFTilingOptions::LoopType::ForallOp);
    return pick(3) ? options.setTileSizes(folded)
                   : options.setNumThreads(folded);
  }

  /// Returns the op that works on one tile, or null.
  LinalgOp tile(LinalgOp op, const scf::SCFTilingOptions &options) {
    rewriter.setInsertionPoint(op);
    FailureOr<scf::SCFTilingResult> tiled = scf::tileUsingSCF(
        rewriter, cast<TilingInterface>(op.getOperation()), options);
    if (failed(tiled))
      return nullptr;
    rewriter.replaceOp(op, tiled->replacements);
    return cast<LinalgOp>(tiled->tiledOps.back());
  }

  bool tileAndFuse(LinalgOp op) {
    if (!op.hasPureTensorSemantics())
      return false;
    using Control = scf::SCFTileAndFuseOptions::ControlFnResult;
    scf::SCFTileAndFuseOptions options;
    options.setTilingOptions(pickTiling(op));
    options.setFusionControlFn([](tensor::ExtractSliceOp, OpResult source,
                                  bool isInit) -> std::optional<Control> {
      auto producer = dyn_cast<LinalgOp>(source.getOwner());
      if (producer && isTransformable(producer))
        return Control();
      return std::nullopt;
    });
    rewriter.setInsertionPoint(op);
    FailureOr<scf::SCFTileAndFuseResult> fused =
        scf::tileConsumerAndFuseProducersUsingSCF(
            rewriter, cast<TilingInterface>(op.getOperation()), options);
    if (failed(fused))
      return false;
    replaceAndEraseDead(op, fused->replacements);
    for (Operation *producer : fused->fusedProducers)
      if (producer->use_empty())
        rewriter.eraseOp(producer);
    return true;
  }

  void replaceAndEraseDead(Operation *op,
                           const DenseMap<Value, Value> &replacements) {
    for (Value result : op->getResults())
      if (Value replacement = replacements.lookup(result))
        result.replaceAllUsesWith(replacement);
    if (op->use_empty())
      rewriter.eraseOp(op);
  }

  /// Fuses one of the pairs that can be fused.
  bool fuseElementwise(ArrayRef<LinalgOp> ops) {
    SmallVector<OpOperand *> operands;
    for (LinalgOp op : ops)
      for (OpOperand &operand : op->getOpOperands())
        if (linalg::areElementwiseOpsFusable(&operand))
          operands.push_back(&operand);
    if (operands.empty())
      return false;
    OpOperand *operand = operands[pick(operands.size())];
    Operation *producer = operand->get().getDefiningOp();
    rewriter.setInsertionPoint(operand->getOwner());
    FailureOr<linalg::ElementwiseOpFusionResult> fused =
        linalg::fuseElementwiseOps(rewriter, operand);
    if (failed(fused))
      return false;
    replaceAndEraseDead(operand->getOwner(), fused->replacements);
    if (producer->use_empty())
      rewriter.eraseOp(producer);
    return true;
  }

  /// Tiles every loop, and gives the tiles one size by padding or masking.
  bool tileToStaticSizes(LinalgOp op) {
    SmallVector<int64_t> sizes;
    for (unsigned i = 0; i < op.getNumLoops(); ++i)
      sizes.push_back(1 + pick(4));
    LinalgOp tiled =
        tile(op, scf::SCFTilingOptions().setTileSizes(
                     getAsIndexOpFoldResult(module.getContext(), sizes)));
    if (!tiled)
      return false;
    if (pick(2))
      vectorize(tiled, sizes);
    else if (LinalgOp padded = pad(tiled); padded && pick(2))
      vectorize(padded, {});
    return true;
  }

  /// Returns the padded op, or null.
  LinalgOp pad(LinalgOp op) {
    using CopyBack = linalg::LinalgPaddingOptions::CopyBackOp;
    if (!op.hasPureTensorSemantics())
      return nullptr;
    linalg::LinalgPaddingOptions options;
    llvm::append_range(options.paddingDimensions,
                       llvm::seq<int64_t>(op.getNumLoops()));
    for (Value operand : op->getOperands()) {
      // Unlike zero, one is a divisor.
      Type type = getElementTypeOrSelf(operand);
      if (!type.isSignlessIntOrIndexOrFloat())
        return nullptr;
      options.paddingValues.push_back(rewriter.getOneAttr(type));
      // Upstream would try to pad a number that has this flag.
      options.nofoldFlags.push_back(type != operand.getType() && pick(2));
    }
    options.copyBackOp = pick(2) ? CopyBack::None : CopyBack::LinalgCopy;
    // A materialization must reach its destination, which may be read-only. It
    // would also write the memref under a writable tensor, at a time that the
    // program does not expect.
    if (pick(4) == 0 && !module
                             .walk([](bufferization::ToTensorOp) {
                               return WalkResult::interrupt();
                             })
                             .wasInterrupted()) {
      options.copyBackOp = CopyBack::BufferizationMaterializeInDestination;
      module->setAttr(test::mayRefuse, rewriter.getUnitAttr());
    }

    LinalgOp padded;
    SmallVector<Value> replacements;
    SmallVector<tensor::PadOp> pads;
    rewriter.setInsertionPoint(op);
    if (failed(linalg::rewriteAsPaddedOp(rewriter, op, options, padded,
                                         replacements, pads)))
      return nullptr;
    rewriter.replaceOp(op, replacements);
    return padded;
  }

  /// With `sizes`, which must cover the loops, the vector ops are masked.
  bool vectorize(LinalgOp op, ArrayRef<int64_t> sizes) {
    rewriter.setInsertionPoint(op);
    FailureOr<linalg::VectorizationResult> vectorized = linalg::vectorize(
        rewriter, op, sizes, SmallVector<bool>(sizes.size(), false),
        /*vectorizeNDExtract=*/true);
    if (failed(vectorized))
      return false;
    rewriter.replaceOp(op, vectorized->replacements);
    return true;
  }

  ModuleOp module;
  std::mt19937 &random;
  IRRewriter rewriter;
};
} // namespace

bool test::transformLinalgOps(ModuleOp module, std::mt19937 &random) {
  return Transformer(module, random).run();
}
