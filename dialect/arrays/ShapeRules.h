#ifndef BRAID_DIALECT_ARRAYS_SHAPERULES_H
#define BRAID_DIALECT_ARRAYS_SHAPERULES_H

#include "braid/dialect/arrays/ArrayOps.h"

namespace mlir::braid {

/// The numbered rules of each array op, for its verifier and type inference.
/// `infer` gives the result's shape and element type, or null if a rule is
/// broken, which it reports if it has a location.
class ShapeRules {
public:
  ShapeRules(std::optional<Location> loc, StringRef opName)
      : loc(loc), opName(opName) {}

  RankedTensorType infer(CShiftOp::Adaptor op) const;
  RankedTensorType infer(EOShiftOp::Adaptor op) const;
  RankedTensorType infer(PackOp::Adaptor op) const;
  RankedTensorType infer(UnpackOp::Adaptor op) const;
  RankedTensorType infer(ReshapeOp::Adaptor op) const;
  RankedTensorType infer(SpreadOp::Adaptor op) const;
  RankedTensorType infer(TransposeOp::Adaptor op) const;
  RankedTensorType infer(MatmulOp::Adaptor op) const;
  RankedTensorType infer(MatmulTransposeOp::Adaptor op) const;
  RankedTensorType infer(BesselJnOp::Adaptor op) const;
  RankedTensorType infer(BesselYnOp::Adaptor op) const;

private:
  /// Returns `holds`, and reports `message` if it is false.
  template <typename... Parts>
  bool check(bool holds, Parts &&...message) const {
    if (!holds)
      (void)emitOptionalError(loc, "'", opName, "' op ",
                              std::forward<Parts>(message)...);
    return holds;
  }

  bool checkDim(int64_t dim, int64_t rank, StringRef owner) const;
  /// These hold for an operand that is absent.
  bool checkRank(StringRef name, Value operand, size_t rank) const;
  bool checkElement(StringRef name, Value operand, Value model) const;
  bool checkScalarOrShape(StringRef name, Value operand,
                          ArrayRef<int64_t> shape) const;

  RankedTensorType inferShift(Value array, Value shift, Value boundary,
                              int64_t dim) const;
  RankedTensorType inferProduct(Value lhs, Value rhs, bool isTransposed) const;

  std::optional<Location> loc;
  StringRef opName;
};

} // namespace mlir::braid

#endif // BRAID_DIALECT_ARRAYS_SHAPERULES_H
