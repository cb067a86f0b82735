#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LINEARINDEX_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LINEARINDEX_H

#include "mlir/IR/OpDefinition.h"

namespace mlir::braid::bufferize {

/// An index as a constant plus multiples of values. It is read off the few ops
/// that compute the index, in constant time; `ValueBoundsConstraintSet` knows
/// more, but builds a system of constraints for each question.
class LinearIndex {
public:
  LinearIndex(int64_t constant = 0) : constant(constant) {}
  static LinearIndex get(OpFoldResult index);

  LinearIndex operator+(const LinearIndex &other) const;
  LinearIndex operator*(int64_t factor) const;
  LinearIndex operator-(const LinearIndex &other) const {
    return *this + other * -1;
  }
  bool operator==(const LinearIndex &other) const {
    return constant == other.constant && terms == other.terms;
  }

  /// Nothing for a constant so large that it may have wrapped.
  std::optional<int64_t> getConstant() const;

  llvm::hash_code hash() const;
  void print(raw_ostream &out, AsmState &names) const;

private:
  static LinearIndex get(Value value, unsigned depth);
  static std::optional<LinearIndex> get(AffineExpr expression, AffineMap map,
                                        ValueRange operands, unsigned depth);

  /// Sorted by address. All arithmetic wraps, as the program's does.
  SmallVector<std::pair<Value, uint64_t>, 1> terms;
  uint64_t constant;
};

/// A constant that a size cannot exceed, as the size of a partial tile shows.
std::optional<int64_t> findUpperBound(OpFoldResult size);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_LINEARINDEX_H
