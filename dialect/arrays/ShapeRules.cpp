#include "ShapeRules.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;

using Shape = SmallVector<int64_t>;

/// Empty for a scalar.
static ArrayRef<int64_t> getShape(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  return type && type.hasRank() ? type.getShape() : ArrayRef<int64_t>();
}

static RankedTensorType getTensor(ArrayRef<int64_t> shape, Value model) {
  return RankedTensorType::get(shape, getElementTypeOrSelf(model));
}

static std::string formatShape(ArrayRef<int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += (text.empty() ? "" : ", ") +
            (ShapedType::isDynamic(size) ? "?" : std::to_string(size));
  return "[" + text + "]";
}

/// Takes the sizes that `other` knows, if it is an array of the same shape.
static void refine(Shape &shape, Value other) {
  if (other)
    for (auto [size, otherSize] : llvm::zip(shape, getShape(other)))
      size = ShapedType::isDynamic(size) ? otherSize : size;
}

/// Dynamic if it is not known.
static int64_t countElements(ArrayRef<int64_t> shape) {
  if (llvm::is_contained(shape, 0))
    return 0;
  int64_t count = 1;
  for (int64_t size : shape)
    if (ShapedType::isDynamic(size) || llvm::MulOverflow(count, size, count))
      return ShapedType::kDynamic;
  return count;
}

bool ShapeRules::checkDim(int64_t dim, int64_t rank, StringRef owner) const {
  return check(dim >= 0 && dim < rank, "has dim ", dim, ", but ", owner,
               " has rank ", rank, " and dimensions count from zero");
}

bool ShapeRules::checkRank(StringRef name, Value operand, size_t rank) const {
  return !operand || check(getShape(operand).size() == rank, "needs a ", name,
                           " of rank ", rank, ", not ", operand.getType());
}

bool ShapeRules::checkElement(StringRef name, Value operand,
                              Value model) const {
  Type needed = getElementTypeOrSelf(model);
  return !operand ||
         check(getElementTypeOrSelf(operand) == needed, "needs a ", name,
               " with element type ", needed, ", not ", operand.getType());
}

bool ShapeRules::checkScalarOrShape(StringRef name, Value operand,
                                    ArrayRef<int64_t> shape) const {
  return !operand || getShape(operand).empty() ||
         check(succeeded(verifyCompatibleShape(getShape(operand), shape)),
               "needs a ", name, " that is a scalar or has shape ",
               formatShape(shape), ", not ", operand.getType());
}

RankedTensorType ShapeRules::inferShift(Value array, Value shift,
                                        Value boundary, int64_t dim) const {
  Shape shape(getShape(array));
  if (!checkDim(dim, shape.size(), "the array"))
    return {};
  shape.erase(shape.begin() + dim);
  if (!checkScalarOrShape("shift", shift, shape))
    return {};
  refine(shape, shift);
  if (!checkScalarOrShape("boundary", boundary, shape) ||
      !checkElement("boundary", boundary, array))
    return {};
  refine(shape, boundary);
  shape.insert(shape.begin() + dim, getShape(array)[dim]);
  return getTensor(shape, array);
}

RankedTensorType ShapeRules::infer(CShiftOp::Adaptor op) const {
  return inferShift(op.getArray(), op.getShift(), {}, op.getDim());
}

RankedTensorType ShapeRules::infer(EOShiftOp::Adaptor op) const {
  return inferShift(op.getArray(), op.getShift(), op.getBoundary(),
                    op.getDim());
}

RankedTensorType ShapeRules::infer(PackOp::Adaptor op) const {
  Value array = op.getArray(), vector = op.getVector();
  if (!checkScalarOrShape("mask", op.getMask(), getShape(array)) ||
      !checkRank("vector", vector, 1) || !checkElement("vector", vector, array))
    return {};
  return getTensor(vector ? getShape(vector)[0] : ShapedType::kDynamic, array);
}

RankedTensorType ShapeRules::infer(UnpackOp::Adaptor op) const {
  Shape shape(getShape(op.getMask()));
  if (!checkRank("vector", op.getVector(), 1) ||
      !checkElement("field", op.getField(), op.getVector()) ||
      !checkScalarOrShape("field", op.getField(), shape))
    return {};
  refine(shape, op.getField());
  return getTensor(shape, op.getVector());
}

RankedTensorType ShapeRules::infer(ReshapeOp::Adaptor op) const {
  ArrayRef<int64_t> shape = op.getStaticSizes();
  Value source = op.getSource(), pad = op.getPad();
  size_t numDynamic = llvm::count_if(shape, ShapedType::isDynamic);
  auto isValid = [](int64_t size) {
    return size >= 0 || ShapedType::isDynamic(size);
  };
  if (!check(numDynamic == op.getSizes().size(), "has ", op.getSizes().size(),
             " size operands for the shape ", formatShape(shape)) ||
      !check(llvm::all_of(shape, isValid), "has a negative size in the shape ",
             formatShape(shape)))
    return {};

  auto dims = llvm::to_vector(llvm::seq<int64_t>(shape.size()));
  ArrayRef<int64_t> order = op.getOrder().value_or(dims);
  if (!check(std::is_permutation(order.begin(), order.end(), dims.begin(),
                                 dims.end()),
             "needs an order that is a permutation of ", formatShape(dims),
             ", not ", formatShape(order)) ||
      !checkElement("pad", pad, source))
    return {};

  int64_t given = countElements(getShape(source)),
          needed = countElements(shape);
  if (!check(ShapedType::isDynamic(given) || ShapedType::isDynamic(needed) ||
                 given >= needed || (pad && countElements(getShape(pad)) != 0),
             "needs ", needed, " elements for the shape ", formatShape(shape),
             ", but the source has ", given, "; give a pad that is not empty"))
    return {};
  return getTensor(shape, source);
}

RankedTensorType ShapeRules::infer(SpreadOp::Adaptor op) const {
  Shape shape(getShape(op.getSource()));
  if (!checkDim(op.getDim(), shape.size() + 1, "the result"))
    return {};
  shape.insert(shape.begin() + op.getDim(), ShapedType::kDynamic);
  return getTensor(shape, op.getSource());
}

RankedTensorType ShapeRules::infer(TransposeOp::Adaptor op) const {
  if (!checkRank("matrix", op.getMatrix(), 2))
    return {};
  ArrayRef<int64_t> shape = getShape(op.getMatrix());
  return getTensor({shape[1], shape[0]}, op.getMatrix());
}

RankedTensorType ShapeRules::inferProduct(Value lhs, Value rhs,
                                          bool isTransposed) const {
  Shape shape(getShape(lhs));
  ArrayRef<int64_t> right = getShape(rhs);
  Type element = getElementTypeOrSelf(lhs);
  if (!check(std::max(shape.size(), right.size()) == 2 && !shape.empty() &&
                 !right.empty(),
             "needs two matrices, or a matrix and a vector, not ",
             lhs.getType(), " and ", rhs.getType()) ||
      !checkElement("right operand", rhs, lhs) ||
      !check(!element.isF16() && !element.isBF16(), "cannot multiply ", element,
             "; extend the operands to 'f32'"))
    return {};
  if (isTransposed)
    std::swap(shape[0], shape[1]);
  int64_t summed = shape.pop_back_val();
  if (!check(succeeded(verifyCompatibleDims({summed, right[0]})),
             "cannot multiply ", lhs.getType(), " and ", rhs.getType(),
             ": the summed dimension has sizes ", summed, " and ", right[0]))
    return {};
  llvm::append_range(shape, right.drop_front());
  return getTensor(shape, lhs);
}

RankedTensorType ShapeRules::infer(MatmulOp::Adaptor op) const {
  return inferProduct(op.getLhs(), op.getRhs(), /*isTransposed=*/false);
}

RankedTensorType ShapeRules::infer(MatmulTransposeOp::Adaptor op) const {
  if (!checkRank("left operand", op.getLhs(), 2))
    return {};
  return inferProduct(op.getLhs(), op.getRhs(), /*isTransposed=*/true);
}

RankedTensorType ShapeRules::infer(BesselJnOp::Adaptor op) const {
  return getTensor(ShapedType::kDynamic, op.getX());
}

RankedTensorType ShapeRules::infer(BesselYnOp::Adaptor op) const {
  return getTensor(ShapedType::kDynamic, op.getX());
}
