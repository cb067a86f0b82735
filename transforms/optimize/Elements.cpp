#include "Elements.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

static constexpr int64_t maxUnrolledTerms = 4;

bool optimize::isTensorView(Operation *op) {
  return isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tensor::ExtractSliceOp>(op);
}

bool optimize::isOverwritten(linalg::LinalgOp op, OpOperand &init) {
  return op.isDpsInit(&init) && !op.payloadUsesValueFromOperand(&init) &&
         op.getMatchingIndexingMap(&init).isPermutation();
}

void optimize::copyAttributes(linalg::LinalgOp root, Operation *replacement) {
  for (NamedAttribute attribute : root->getDiscardableAttrs())
    if (attribute.getName() !=
        linalg::LinalgDialect::kMemoizedIndexingMapsAttrName)
      replacement->setDiscardableAttr(attribute.getName(),
                                      attribute.getValue());
}

DenseSet<Operation *> optimize::findHiddenUpdates(Operation *function) {
  DenseSet<Operation *> found;
  bool hasWritable = false;
  function->walk([&](Operation *op) {
    if (auto tensor = dyn_cast<bufferization::ToTensorOp>(op))
      hasWritable |= tensor.getWritable();
    bool updates = isa<MemoryEffectOpInterface>(op)
                       ? hasEffect<MemoryEffects::Write>(op) ||
                             hasEffect<MemoryEffects::Free>(op)
                       : !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
    if (!updates || op == function)
      return;
    while (op && found.insert(op).second)
      op = op->getParentOfType<LoopLikeOpInterface>();
  });
  return hasWritable ? found : DenseSet<Operation *>();
}

/// The verifier checks this only if all sizes are static, as fusion may make
/// them.
static bool hasConsistentSizes(linalg::LinalgOp op) {
  SmallVector<int64_t> extents(op.getNumLoops(), ShapedType::kDynamic);
  SmallVector<std::pair<Linear, int64_t>> dims;
  for (OpOperand &operand : op->getOpOperands()) {
    std::optional<Indices> indices =
        kernels::applyMap(op.getMatchingIndexingMap(&operand),
                          kernels::getLoopIndices(op.getNumLoops()));
    if (!indices)
      return false;
    for (auto [index, size] : llvm::zip(*indices, op.getShape(&operand))) {
      if (ShapedType::isDynamic(size))
        continue;
      dims.emplace_back(index, size);
      if (std::optional<unsigned> loop = index.asLoop())
        extents[*loop] = size;
    }
  }
  return llvm::all_of(dims, [&](const auto &dim) {
    auto range = dim.first.getRange(extents);
    return !range || (dim.first.asLoop()
                          ? range->second + 1 == dim.second
                          : range->first >= 0 && range->second < dim.second);
  });
}

static bool isPlainTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() &&
         !llvm::is_contained(tensor.getShape(), 0);
}

static bool isStaticTensor(Value value) {
  return isPlainTensor(value.getType()) &&
         cast<ShapedType>(value.getType()).hasStaticShape();
}

bool optimize::hasMovableBody(linalg::LinalgOp op) {
  auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
  if (!op.hasPureTensorSemantics() || op.getNumLoops() > kernels::maxLoops ||
      (generic && generic.getLibraryCall()))
    return false;
  for (Type type : op->getOperandTypes())
    if (isa<ShapedType>(type) && !isPlainTensor(type))
      return false;
  WalkResult walk = op.getBlock()->walk([](Operation *inner) {
    bool isMovable = isa<scf::IfOp>(inner) ||
                     (!inner->getNumRegions() && isMemoryEffectFree(inner));
    return WalkResult(
        success(isMovable && llvm::none_of(inner->getResultTypes(),
                                           llvm::IsaPred<ShapedType>)));
  });
  return !walk.wasInterrupted() && hasConsistentSizes(op);
}

bool optimize::isComputableByElement(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    if (op->getNumResults() != 1 || !hasMovableBody(structured))
      return false;
    AffineMap map = structured.getIndexingMapsArray().back();
    int64_t terms = 1;
    for (auto [loop, extent] :
         llvm::enumerate(structured.getStaticLoopRanges())) {
      if (map.isFunctionOfDim(loop))
        continue;
      if (extent < 0 || extent > maxUnrolledTerms / terms)
        return false;
      terms *= extent;
    }
    return map.isProjectedPermutation();
  }

  if (!(isTensorView(op) || isa<tensor::PadOp>(op)) ||
      !isStaticTensor(op->getOperand(0)) || !isStaticTensor(op->getResult(0)) ||
      op->getNumOperands() != 1)
    return false;
  auto pad = dyn_cast<tensor::PadOp>(op);
  return !pad || (!pad.getNofold() && pad.getConstantPaddingValue() &&
                  isMemoryEffectFree(pad));
}

SmallVector<Indices, 1> optimize::getIterations(linalg::LinalgOp op,
                                                ArrayRef<Linear> indices) {
  AffineMap map = op.getIndexingMapsArray().back();
  SmallVector<Indices, 1> iterations = {Indices(op.getNumLoops())};
  for (auto [dim, index] : llvm::enumerate(indices))
    iterations[0][map.getDimPosition(dim)] = index;
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges())) {
    if (map.isFunctionOfDim(loop))
      continue;
    for (Indices &iteration : std::exchange(iterations, {})) {
      for (int64_t term : llvm::seq(extent)) {
        iteration[loop] = term;
        iterations.push_back(iteration);
      }
    }
  }
  return iterations;
}

static Indices getSlicedIndices(tensor::ExtractSliceOp slice,
                                ArrayRef<Linear> indices) {
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  Indices source;
  for (auto [dim, offset, stride] :
       llvm::enumerate(slice.getStaticOffsets(), slice.getStaticStrides())) {
    source.push_back(offset);
    if (dropped[dim])
      continue;
    source.back() = source.back() + indices.front() * stride;
    indices = indices.drop_front();
  }
  return source;
}

std::optional<Indices> optimize::getSourceIndices(Operation *op,
                                                  ArrayRef<Linear> indices,
                                                  ArrayRef<int64_t> extents) {
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return getSlicedIndices(slice, indices);
  Indices source;
  if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    for (auto [index, low] : llvm::zip_equal(indices, pad.getStaticLow()))
      source.push_back(index + -low);
  } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    for (const ReassociationIndices &group : expand.getReassociationIndices()) {
      Linear &index = source.emplace_back();
      for (int64_t dim : group)
        index = index * expand.getType().getDimSize(dim) + indices[dim];
    }
  } else if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    source.resize(collapse.getSrcType().getRank());
    for (auto [group, index] :
         llvm::zip_equal(collapse.getReassociationIndices(), indices)) {
      Linear &rest = source[group.front()] = index;
      for (int64_t dim : llvm::reverse(llvm::drop_begin(group))) {
        auto parts =
            rest.divide(collapse.getSrcType().getDimSize(dim), extents);
        if (!parts)
          return std::nullopt;
        std::tie(rest, source[dim]) = *parts;
      }
    }
  } else {
    source.assign(indices.begin(), indices.end());
  }
  return source;
}

std::optional<Indices> optimize::getExtractedIndices(tensor::ExtractOp extract,
                                                     linalg::LinalgOp op,
                                                     ArrayRef<Linear> loops) {
  Indices indices;
  for (Value index : extract.getIndices()) {
    std::optional<Linear> linear = kernels::getLinear(index, op, loops);
    if (!linear)
      return std::nullopt;
    indices.push_back(*linear);
  }
  return indices;
}

Value ElementBuilder::getIndex(Location loc, const Linear &index) {
  return index.materialize(builder, loc, [&](unsigned loop) {
    // The op may not be under a branch.
    Operation *parent = builder.getBlock()->getParentOp();
    while (!isa<linalg::GenericOp>(parent))
      parent = parent->getParentOp();
    auto top = OpBuilder::atBlockBegin(&parent->getRegion(0).front());
    return linalg::IndexOp::create(top, loc, loop);
  });
}

Value ElementBuilder::read(Value tensor, const Indices &indices, bool) {
  SmallVector<Value> values = llvm::map_to_vector(
      indices, [&](const Linear &i) { return getIndex(tensor.getLoc(), i); });
  return tensor::ExtractOp::create(builder, tensor.getLoc(), tensor, values);
}

Value ElementBuilder::get(Value tensor, const Indices &indices, bool isWhole) {
  if (!isa<TensorType>(tensor.getType()))
    return tensor;
  for (auto &[where, element] : known[tensor])
    if (where == indices &&
        element.getParentRegion()->isAncestor(builder.getBlock()->getParent()))
      return element;
  Operation *op = tensor.getDefiningOp();
  Value element;
  if (op && shouldCompute(op))
    element = compute(op, indices, isWhole);
  if (!element)
    element = read(tensor, indices, isWhole);
  known[tensor].emplace_back(indices, element);
  return element;
}

Value ElementBuilder::computePadded(tensor::PadOp pad, const Indices &source) {
  Location loc = pad.getLoc();
  Value isInside;
  for (auto [index, size] :
       llvm::zip_equal(source, pad.getSourceType().getShape())) {
    if (auto range = index.getRange(extents);
        range && range->first >= 0 && range->second < size)
      continue;
    Value position = getIndex(loc, index);
    Value fits = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::ult,
                                       position, getIndex(loc, size));
    isInside =
        isInside ? arith::AndIOp::create(builder, loc, isInside, fits) : fits;
  }
  if (!isInside)
    return get(pad.getSource(), source, /*isWhole=*/false);

  Value padding = pad.getConstantPaddingValue();
  if (matchPattern(padding, m_Constant()))
    padding = builder.clone(*padding.getDefiningOp())->getResult(0);
  auto branch = scf::IfOp::create(builder, loc, padding.getType(), isInside,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, loc, padding);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, loc,
                       get(pad.getSource(), source, /*isWhole=*/false));
  return branch.getResult(0);
}

Value ElementBuilder::compute(Operation *op, const Indices &indices,
                              bool isWhole) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured) {
    std::optional<Indices> source = getSourceIndices(op, indices, extents);
    if (!source)
      return nullptr;
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      return computePadded(pad, *source);
    return get(op->getOperand(0), *source, /*isWhole=*/false);
  }

  Value element;
  for (const Indices &loops : getIterations(structured, indices)) {
    IRMapping mapping;
    for (OpOperand &operand : op->getOpOperands()) {
      if (!structured.payloadUsesValueFromOperand(&operand))
        continue;
      AffineMap map = structured.getMatchingIndexingMap(&operand);
      mapping.map(structured.getMatchingBlockArgument(&operand),
                  element && structured.isDpsInit(&operand)
                      ? element
                      : get(operand.get(),
                            kernels::applyMap(map, loops).value_or(Indices()),
                            isWhole && map.isProjectedPermutation(
                                           /*allowZeroInResults=*/true)));
    }
    element = copyBody(structured, loops, mapping)[0];
  }
  return element;
}

SmallVector<Value> ElementBuilder::copyBody(linalg::LinalgOp op,
                                            const Indices &loops,
                                            IRMapping &mapping) {
  return copyBlock(*op.getBlock(), op, loops, mapping);
}

SmallVector<Value> ElementBuilder::copyBlock(Block &block, linalg::LinalgOp op,
                                             const Indices &loops,
                                             IRMapping &mapping) {
  for (Operation &inner : block.without_terminator()) {
    auto extract = dyn_cast<tensor::ExtractOp>(inner);
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      mapping.map(index, getIndex(index.getLoc(), loops[index.getDim()]));
    } else if (auto indices = extract ? getExtractedIndices(extract, op, loops)
                                      : std::nullopt) {
      mapping.map(extract.getResult(),
                  get(extract.getTensor(), *indices, /*isWhole=*/false));
    } else {
      Operation *copy = builder.cloneWithoutRegions(inner, mapping);
      OpBuilder::InsertionGuard guard(builder);
      for (auto [from, to] :
           llvm::zip_equal(inner.getRegions(), copy->getRegions())) {
        if (from.empty())
          continue;
        builder.createBlock(&to);
        scf::YieldOp::create(builder, inner.getLoc(),
                             copyBlock(from.front(), op, loops, mapping));
      }
    }
  }
  return llvm::map_to_vector(
      block.getTerminator()->getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}
