#include "Elements.h"
#include "Steps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::optimize;

static constexpr int64_t maxScalars = 8;

static bool isTiny(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() && tensor.hasStaticShape() &&
         llvm::all_of(tensor.getShape(),
                      [](int64_t size) { return size <= maxScalars; }) &&
         tensor.getNumElements() > 0 && tensor.getNumElements() <= maxScalars &&
         (tensor.getElementType().isSignlessIntOrIndexOrFloat() ||
          isa<ComplexType>(tensor.getElementType()));
}

static SmallVector<Indices> getAllIndices(Type type) {
  auto tensor = cast<ShapedType>(type);
  SmallVector<int64_t> strides = computeSuffixProduct(tensor.getShape());
  return llvm::map_to_vector(
      llvm::seq(tensor.getNumElements()), [&](int64_t i) {
        return llvm::to_vector_of<Linear, 3>(delinearize(i, strides));
      });
}

namespace {
class ScalarBuilder : public ElementBuilder {
public:
  ScalarBuilder(OpBuilder &builder, Operation *root)
      : ElementBuilder(builder, {}), root(root) {}

private:
  bool shouldCompute(Operation *op) override { return op == root; }

  Operation *root;
};
} // namespace

static bool hasStaticWindow(tensor::InsertSliceOp op) {
  return op.getSizes().empty() && op.getStrides().empty();
}

/// Whether `use` is as well served by scalars. Most that need a buffer would
/// have had the op compute into theirs, and would now copy.
static bool takesScalars(OpOperand &use, const DenseSet<Operation *> &chosen) {
  Operation *user = use.getOwner();
  if (auto insert = dyn_cast<tensor::InsertSliceOp>(user))
    return use.getOperandNumber() == 0 && hasStaticWindow(insert);
  if (auto extract = dyn_cast<tensor::ExtractOp>(user))
    return llvm::all_of(extract.getIndices(), [](Value index) {
      return matchPattern(index, m_Constant());
    });
  if (chosen.contains(user))
    return true;
  // The next iteration needs a buffer, so it must be a new one already.
  if (user->hasTrait<OpTrait::IsTerminator>() &&
      isa<scf::ForOp, scf::WhileOp>(user->getParentOp())) {
    auto writer = use.get().getDefiningOp<linalg::LinalgOp>();
    return !writer || writer.getDpsInits()[0].getDefiningOp<tensor::EmptyOp>();
  }
  auto structured = dyn_cast<linalg::LinalgOp>(user);
  return cast<ShapedType>(use.get().getType()).getRank() == 0 &&
         (structured ? structured.isDpsInput(&use)
                     : isa<CallOpInterface>(user) ||
                           user->hasTrait<OpTrait::ReturnLike>());
}

/// Whether the result of `op` lies in a buffer that exists anyway.
static bool sharesBuffer(Operation *op) {
  if (!isa<linalg::LinalgOp>(op))
    return !op->getOperand(0).getDefiningOp<tensor::FromElementsOp>();
  return isa_and_present<tensor::ExtractSliceOp>(
      op->getOperands().back().getDefiningOp());
}

/// Scalars would have to load from a copy, which fusion avoids.
static bool isPadded(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  while (op && isTensorView(op))
    op = op->getOperand(0).getDefiningOp();
  return isa_and_present<tensor::PadOp>(op);
}

static void computeElements(Operation *op) {
  OpBuilder builder(op);
  ScalarBuilder elements(builder, op);
  Value result = op->getResult(0);
  SmallVector<Value> scalars = llvm::map_to_vector(
      getAllIndices(result.getType()), [&](const Indices &indices) {
        return elements.get(result, indices, /*isWhole=*/false);
      });
  result.replaceAllUsesWith(tensor::FromElementsOp::create(
      builder, op->getLoc(), result.getType(), scalars));
  op->erase();
}

static void insertElements(tensor::InsertSliceOp op,
                           tensor::FromElementsOp source) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  SmallVector<Value> offsets =
      getValueOrCreateConstantIndexOp(builder, loc, op.getMixedOffsets());
  Value result = op.getDest();
  // With the dropped dimensions put back, the elements keep their order.
  for (auto [element, indices] : llvm::zip_equal(
           source.getElements(),
           getAllIndices(source.getType().clone(op.getStaticSizes())))) {
    SmallVector<Value> position;
    for (auto [index, offset, stride] :
         llvm::zip_equal(indices, offsets, op.getStaticStrides()))
      position.push_back(builder.createOrFold<arith::AddIOp>(
          loc, offset,
          kernels::getIndex(builder, loc, index.getOffset() * stride)));
    result = tensor::InsertOp::create(builder, loc, element, result, position);
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

/// Changes one position of a loop or a branch: the operands that pass a value
/// there, and the values that receive it.
static void carryScalar(ArrayRef<OpOperand *> senders,
                        ArrayRef<Value> receivers) {
  Type type = receivers.front().getType();
  auto isComputedWith = [](Value value) {
    return llvm::any_of(
        value.getUsers(),
        llvm::IsaPred<linalg::LinalgOp, scf::ConditionOp, tensor::ExtractOp>);
  };
  if (!isTiny(type) || cast<ShapedType>(type).getRank() != 0 ||
      llvm::none_of(receivers, isComputedWith))
    return;
  for (OpOperand *sender : senders) {
    OpBuilder builder(sender->getOwner());
    sender->set(tensor::ExtractOp::create(builder, sender->getOwner()->getLoc(),
                                          sender->get(), ValueRange()));
  }
  for (Value receiver : receivers) {
    OpBuilder builder(type.getContext());
    builder.setInsertionPointAfterValue(receiver);
    receiver.setType(cast<ShapedType>(type).getElementType());
    auto tensor = tensor::FromElementsOp::create(builder, receiver.getLoc(),
                                                 type, receiver);
    receiver.replaceAllUsesExcept(tensor, tensor);
  }
}

static void carryScalars(Operation *op) {
  auto getSent = [&](unsigned region, unsigned position) {
    return &op->getRegion(region).front().back().getOpOperand(position);
  };
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    for (auto [i, init] : llvm::enumerate(loop.getInitArgsMutable()))
      carryScalar({&init, getSent(0, i)},
                  {loop.getRegionIterArg(i), loop.getResult(i)});
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    for (auto [i, argument] : llvm::enumerate(loop.getBeforeArguments()))
      carryScalar({&op->getOpOperand(i), getSent(1, i)}, argument);
    for (auto [i, argument] : llvm::enumerate(loop.getAfterArguments()))
      carryScalar(getSent(0, i + 1), {argument, loop.getResult(i)});
  } else if (isa<scf::IfOp, scf::IndexSwitchOp>(op)) {
    for (OpResult result : op->getResults())
      carryScalar(llvm::map_to_vector(llvm::seq(op->getNumRegions()),
                                      [&](unsigned region) {
                                        return getSent(
                                            region, result.getResultNumber());
                                      }),
                  result);
  }
}

void optimize::scalarize(Operation *function, const OptimizePassOptions &) {
  function->walk(carryScalars);
  DenseSet<Operation *> chosen;
  function->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumResults() == 1 && isTiny(op->getResultTypes()[0]) &&
        isComputableByElement(op) &&
        llvm::all_of(op->getUses(),
                     [&](OpOperand &use) { return takesScalars(use, chosen); }))
      chosen.insert(op);
  });
  function->walk([&](Operation *op) {
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(op)) {
      auto source = insert.getSource().getDefiningOp<tensor::FromElementsOp>();
      if (source && isTiny(source.getType()) && hasStaticWindow(insert))
        insertElements(insert, source);
    } else if (chosen.erase(op) && !sharesBuffer(op) &&
               llvm::none_of(op->getOperands(), isPadded)) {
      computeElements(op);
    }
  });
}
