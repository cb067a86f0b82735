#include "braid/transforms/kernels/Kernel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

/// The body is emitted by recursion.
static constexpr unsigned maxValues = 2000;

bool kernels::mayTrap(Operation *op) {
  APInt divisor;
  return isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::DivSIOp,
             arith::DivUIOp, arith::FloorDivSIOp, arith::RemSIOp,
             arith::RemUIOp>(op) &&
         (!matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
          divisor.isZero() || divisor.isAllOnes());
}

bool kernels::hasApproximation(Operation *op) {
  return isa<math::CosOp, math::ExpOp, math::LogOp, math::SinOp, math::TanhOp>(
             op) &&
         getElementTypeOrSelf(op->getResult(0)).isF32();
}

Type kernels::getPartType(Type type) {
  auto complex = dyn_cast<ComplexType>(type);
  return complex ? complex.getElementType() : type;
}

static bool fitsLane(Type type) {
  if (isa<ComplexType>(type))
    return isa<Float32Type, Float64Type>(getPartType(type));
  if (type.isSignlessInteger())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                              type.getIntOrFloatBitWidth());
  return isa<BFloat16Type, Float16Type, Float32Type, Float64Type, IndexType>(
      type);
}

static bool isAddressable(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.isStrided() && fitsLane(memref.getElementType());
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() && fitsLane(tensor.getElementType());
}

/// On tensors this includes the ops that the lowering expands into the others.
static bool isLanewise(Operation *op, bool isOnTensors) {
  if (isa<complex::CreateOp, complex::ImOp, complex::ReOp, linalg::IndexOp>(
          op) ||
      op->hasTrait<OpTrait::ConstantLike>())
    return true;
  if (isa_and_present<arith::ArithDialect, math::MathDialect>(op->getDialect()))
    return OpTrait::hasElementwiseMappableTraits(op);
  return isOnTensors &&
         (isa<affine::AffineApplyOp>(op) ||
          isa_and_present<complex::ComplexDialect>(op->getDialect()));
}

bool Kernel::addOperands() {
  Indices own = getLoopIndices(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    Value argument;
    if (op.payloadUsesValueFromOperand(&operand))
      argument = op.getMatchingBlockArgument(&operand);
    Type type = operand.get().getType();
    if (fitsLane(type))
      continue;
    AffineMap map = op.getMatchingIndexingMap(&operand);
    std::optional<Indices> indices = applyMap(map, own);
    if (!indices || !isAddressable(type))
      return false;
    Access access{operand.get(), {indices->begin(), indices->end()}, {}};
    LoopSet used = 0;
    for (const Linear &index : *indices)
      used |= index.getLoops();

    if (op.isDpsInput(&operand)) {
      if (argument) {
        loops[argument] = used;
        loads[argument] = access;
      }
      continue;
    }
    if (stores.empty())
      reductions = getAllLoops() & ~used;
    if (!map.isProjectedPermutation(/*allowZeroInResults=*/true) ||
        reductions != (getAllLoops() & ~used))
      return false;
    if (argument)
      loops[argument] = getAllLoops();
    stores.push_back(access);
    accumulators.push_back(argument);
  }
  return !stores.empty();
}

bool Kernel::addBlock(Block &block, LoopSet guard) {
  for (Operation &inner : block.without_terminator()) {
    if (!llvm::all_of(inner.getResultTypes(), fitsLane) ||
        loops.size() > maxValues)
      return false;
    LoopSet used = mayTrap(&inner) ? guard : 0;
    for (Value operand : inner.getOperands())
      used |= getLoops(operand);

    if (isa<memref::LoadOp, tensor::ExtractOp>(inner)) {
      Access access{inner.getOperand(0), {}, inner.getOperands().drop_front()};
      // A memref may be where the output lies.
      if (!isAddressable(access.source.getType()) ||
          (isa<memref::LoadOp>(inner) && op.hasPureTensorSemantics()))
        return false;
      for (Value index : access.operands)
        access.indices.push_back(
            getLinear(index, op, getLoopIndices(op.getNumLoops())));
      loads[inner.getResult(0)] = access;
      used |= guard;
    } else if (isa<scf::IfOp>(inner)) {
      LoopSet condition = used;
      for (Region &region : inner.getRegions()) {
        for (Block &branch : region) {
          if (!addBlock(branch, guard | condition))
            return false;
          for (Value yielded : branch.getTerminator()->getOperands())
            used |= getLoops(yielded);
        }
      }
    } else if (!isLanewise(&inner, op.hasPureTensorSemantics()) ||
               !llvm::all_of(inner.getOperandTypes(), fitsLane)) {
      return false;
    } else if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      used = only(static_cast<int64_t>(index.getDim()));
    }
    for (Value result : inner.getResults())
      loops[result] = used;
  }
  return true;
}

std::optional<Kernel> Kernel::analyze(linalg::LinalgOp op) {
  Kernel kernel;
  kernel.op = op;
  kernel.extents = op.getStaticLoopRanges();
  if (kernel.getNumLoops() > maxLoops ||
      llvm::is_contained(kernel.extents, 0) || !kernel.addOperands() ||
      !kernel.addBlock(*op.getBlock(), /*guard=*/0))
    return std::nullopt;
  return kernel;
}

SmallVector<int64_t> Kernel::getLoopsIn(LoopSet set) const {
  SmallVector<int64_t> found;
  for (int64_t loop : llvm::seq(getNumLoops()))
    if (set & only(loop))
      found.push_back(loop);
  return found;
}

static bool isAssociative(Operation *op, bool fastMath) {
  // `maxnumf` may give either zero, so another order may give the other.
  if (isa<arith::AddFOp, arith::MaxNumFOp, arith::MinNumFOp, arith::MulFOp>(op))
    return fastMath;
  return isa<arith::AddIOp, arith::AndIOp, arith::MaxSIOp, arith::MaxUIOp,
             arith::MaximumFOp, arith::MinSIOp, arith::MinUIOp,
             arith::MinimumFOp, arith::MulIOp, arith::OrIOp, arith::XOrIOp>(op);
}

TypedAttr kernels::getIdentity(Operation *combiner) {
  Type type = combiner->getResult(0).getType();
  if (isa<arith::AddFOp>(combiner))
    return FloatAttr::get(type, -0.0);
  if (isa<arith::XOrIOp>(combiner))
    return IntegerAttr::get(type, 0);
  // Fast-math flags would give the identity of finite numbers.
  OwningOpRef<Operation *> plain = combiner->clone();
  if (isa<FloatType>(type))
    plain.get()->setAttr(
        "fastmath", arith::FastMathFlagsAttr::get(type.getContext(),
                                                  arith::FastMathFlags::none));
  return arith::getNeutralElement(plain.get()).value_or(nullptr);
}

Value kernels::reassociate(OpBuilder &builder, Operation *combiner, Value lhs,
                           Value rhs) {
  OperationState state(combiner->getLoc(), combiner->getName(), {lhs, rhs},
                       lhs.getType());
  if (isa<arith::AddFOp>(combiner))
    state.addAttribute("fastmath", builder.getAttr<arith::FastMathFlagsAttr>(
                                       arith::FastMathFlags::contract));
  return builder.create(state)->getResult(0);
}

SmallVector<Operation *> Kernel::getCombiners(bool fastMath) const {
  SmallVector<Operation *> combiners;
  for (auto [accumulator, next] : llvm::zip_equal(
           accumulators, op.getBlock()->getTerminator()->getOperands())) {
    Operation *combiner = next.getDefiningOp();
    if (!accumulator || !accumulator.hasOneUse() || !next.hasOneUse() ||
        *accumulator.user_begin() != combiner || next.getType().isIndex() ||
        !isAssociative(combiner, fastMath))
      return {};
    combiners.push_back(combiner);
  }
  return combiners;
}

SmallVector<Value> Kernel::getPanelLoads(int64_t vectorLoop) const {
  SmallVector<Value> found;
  for (auto [value, access] : loads)
    if ((getLoops(value) & only(vectorLoop) & ~reductions) &&
        (getLoops(value) & reductions) &&
        value.getParentBlock() == op.getBlock() &&
        !llvm::is_contained(access.indices, std::nullopt))
      found.push_back(value);
  return found;
}
