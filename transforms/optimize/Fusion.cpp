#include "Elements.h"
#include "FusionPlan.h"
#include "Steps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

namespace {
/// Builds the `linalg.generic` that replaces a root.
class FusedOpBuilder : public ElementBuilder {
public:
  FusedOpBuilder(OpBuilder &builder, linalg::LinalgOp root,
                 const FusionPlan &plan)
      : ElementBuilder(builder, root.getStaticLoopRanges()), root(root),
        plan(plan), outside(root) {}

  /// Whether the root reads anything that is fused or is the same everywhere.
  bool isWorthwhile();
  void replaceRoot();

private:
  bool shouldCompute(Operation *op) override;
  Value read(Value tensor, const Indices &indices, bool isWhole) override;

  bool isReplaced(Value tensor);
  std::optional<AffineMap> getMap(Value tensor, const Indices &indices,
                                  bool isWhole);
  Value addInput(Value value, AffineMap map);
  void addMissingExtents(ArrayRef<AffineMap> outputMaps);

  linalg::LinalgOp root;
  const FusionPlan &plan;
  OpBuilder outside;
  Block *body = nullptr;
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
};
} // namespace

/// A view of something that is stored stays an operand, so that the bufferizer
/// still sees which part is read.
bool FusedOpBuilder::shouldCompute(Operation *op) {
  while (op && plan.fused.contains({op, root})) {
    if (!isTensorView(op))
      return true;
    op = op->getOperand(0).getDefiningOp();
  }
  return false;
}

static bool isUniform(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  SplatElementsAttr splat;
  return type && type.hasStaticShape() && type.getNumElements() != 0 &&
         (type.getRank() == 0 || matchPattern(tensor, m_Constant(&splat)));
}

bool FusedOpBuilder::isReplaced(Value tensor) {
  return isUniform(tensor) || shouldCompute(tensor.getDefiningOp());
}

bool FusedOpBuilder::isWorthwhile() {
  return llvm::any_of(root.getDpsInputs(),
                      [&](Value input) { return isReplaced(input); }) ||
         root.getBlock()
             ->walk([&](tensor::ExtractOp extract) {
               return WalkResult(failure(isReplaced(extract.getTensor())));
             })
             .wasInterrupted();
}

Value FusedOpBuilder::addInput(Value value, AffineMap map) {
  for (auto [input, known, argument] :
       llvm::zip(inputs, maps, body->getArguments()))
    if (input == value && known == map)
      return argument;
  inputs.push_back(value);
  maps.push_back(map);
  return body->insertArgument(inputs.size() - 1, getElementTypeOrSelf(value),
                              value.getLoc());
}

/// An operand must have exactly the extents of its loops.
std::optional<AffineMap>
FusedOpBuilder::getMap(Value tensor, const Indices &indices, bool isWhole) {
  SmallVector<AffineExpr> results;
  SmallVector<int64_t> refined = extents;
  for (auto [index, size] : llvm::zip_equal(
           indices, cast<ShapedType>(tensor.getType()).getShape())) {
    if (index == 0 && size == 1) {
      results.push_back(builder.getAffineConstantExpr(0));
      continue;
    }
    std::optional<unsigned> loop = index.asLoop();
    if (!loop)
      return std::nullopt;
    int64_t &extent = refined[*loop];
    if (ShapedType::isDynamic(size) || ShapedType::isDynamic(extent)
            ? !isWhole
            : size != extent)
      return std::nullopt;
    extent = std::max(extent, size);
    results.push_back(builder.getAffineDimExpr(*loop));
  }
  auto map = AffineMap::get(extents.size(), 0, results, builder.getContext());
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return std::nullopt;
  extents = refined;
  return map;
}

Value FusedOpBuilder::read(Value tensor, const Indices &indices, bool isWhole) {
  if (isUniform(tensor)) {
    SmallVector<Value> zeros(indices.size(),
                             kernels::getIndex(outside, root.getLoc(), 0));
    return outside.createOrFold<tensor::ExtractOp>(root.getLoc(), tensor,
                                                   zeros);
  }
  // Only an operand can hand its buffer to the result.
  if (std::optional<AffineMap> map = getMap(tensor, indices, isWhole);
      map && !cast<RankedTensorType>(tensor.getType()).getEncoding())
    return addInput(tensor, *map);
  return ElementBuilder::read(tensor, indices, isWhole);
}

/// A loop takes its extent from an operand, which fusion may have removed.
void FusedOpBuilder::addMissingExtents(ArrayRef<AffineMap> outputMaps) {
  for (unsigned loop : llvm::seq(root.getNumLoops())) {
    AffineExpr dim = builder.getAffineDimExpr(loop);
    auto hasLoop = [&](AffineMap map) {
      return llvm::is_contained(map.getResults(), dim);
    };
    if (llvm::any_of(maps, hasLoop) || llvm::any_of(outputMaps, hasLoop))
      continue;
    auto [operand, position] = kernels::findExtent(root, loop);
    OpFoldResult extent =
        tensor::getMixedSize(outside, root.getLoc(), operand, position);
    addInput(tensor::EmptyOp::create(outside, root.getLoc(), extent,
                                     builder.getI1Type()),
             AffineMap::get(extents.size(), 0, dim));
  }
}

void FusedOpBuilder::replaceRoot() {
  // The body needs a place in the IR while it is built.
  Location loc = root.getLoc();
  SmallVector<Value> outputs = root.getDpsInits();
  auto fused = linalg::GenericOp::create(
      outside, loc, root->getResultTypes(), ValueRange(), outputs,
      ArrayRef<AffineMap>(), root.getIteratorTypesArray());
  outside.setInsertionPoint(fused);
  body = builder.createBlock(&fused.getRegion());

  Indices loops = kernels::getLoopIndices(root.getNumLoops());
  IRMapping mapping;
  SmallVector<AffineMap> outputMaps;
  for (OpOperand &operand : root->getOpOperands()) {
    Value value = operand.get(), element = value;
    AffineMap map = root.getMatchingIndexingMap(&operand);
    bool isUsed = root.payloadUsesValueFromOperand(&operand);
    if (root.isDpsInit(&operand)) {
      outputMaps.push_back(map);
      element = body->addArgument(getElementTypeOrSelf(value), loc);
    } else if (isUsed && isReplaced(value)) {
      element = get(value, kernels::applyMap(map, loops).value_or(Indices()),
                    map.isProjectedPermutation(/*allowZeroInResults=*/true));
    } else if (isa<TensorType>(value.getType())) {
      element = addInput(value, map);
    }
    if (isUsed)
      mapping.map(root.getMatchingBlockArgument(&operand), element);
  }
  SmallVector<Value> results = copyBody(root, loops, mapping);
  linalg::YieldOp::create(builder, loc, results);
  addMissingExtents(outputMaps);

  llvm::append_range(maps, outputMaps);
  fused.getInputsMutable().assign(inputs);
  fused.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
  Operation *replacement = fused;
  // The bufferizer fills a buffer again where it would copy another op's.
  if (results.size() == 1 && outputMaps[0].isPermutation() &&
      !fused.getRegion().isAncestor(results[0].getParentRegion()) &&
      (results[0].getType().isSignlessIntOrIndexOrFloat() ||
       isa<ComplexType>(results[0].getType()))) {
    replacement = linalg::FillOp::create(outside, loc, results, outputs);
    fused.erase();
  }
  copyAttributes(root, replacement);
  root->replaceAllUsesWith(replacement);
  root->erase();
}

void optimize::fuse(Operation *function, const OptimizePassOptions &options) {
  FusionPlan plan = planFusion(function, options);
  // Whatever overwrote an absorbed result now overwrites that op's destination.
  for (Operation *op : llvm::reverse(plan.absorbed))
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      op->getResult(0).replaceUsesWithIf(
          structured.getDpsInits()[0], [](OpOperand &use) {
            auto user = dyn_cast<linalg::LinalgOp>(use.getOwner());
            return user && isOverwritten(user, use);
          });

  OpBuilder builder(function->getContext());
  for (linalg::LinalgOp root : plan.roots) {
    FusedOpBuilder fusion(builder, root, plan);
    if (fusion.isWorthwhile())
      fusion.replaceRoot();
  }
  for (Operation *op : plan.absorbed)
    if (op->use_empty())
      op->erase();
}
