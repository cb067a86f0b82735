#ifndef BRAID_TRANSFORMS_KERNELS_LINEAR_H
#define BRAID_TRANSFORMS_KERNELS_LINEAR_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::braid::kernels {

/// A set of the loops of one `linalg` op, a bit for each.
using LoopSet = uint64_t;

/// An op with more is neither fused nor scheduled.
constexpr int64_t maxLoops = 16;

inline LoopSet only(int64_t loop) { return loop < 0 ? 0 : LoopSet{1} << loop; }

/// A constant plus a multiple of each loop's index. It wraps as `index` does.
class Linear {
public:
  Linear(int64_t offset = 0) : offset(offset) {}
  static Linear ofLoop(unsigned loop);

  Linear operator+(const Linear &other) const;
  Linear operator*(int64_t factor) const;
  bool operator==(const Linear &other) const {
    return offset == other.offset && factors == other.factors;
  }

  int64_t getOffset() const { return offset; }
  int64_t getFactor(int64_t loop) const {
    return static_cast<size_t>(loop) < factors.size() ? factors[loop] : 0;
  }
  LoopSet getLoops() const;
  /// The loop whose index this is, if it is nothing more.
  std::optional<unsigned> asLoop() const;

  /// The least and the greatest value, if the extents that matter are static.
  std::optional<std::pair<int64_t, int64_t>>
  getRange(ArrayRef<int64_t> extents) const;

  /// The quotient and the remainder, if both are linear.
  std::optional<std::pair<Linear, Linear>>
  divide(int64_t divisor, ArrayRef<int64_t> extents) const;

  /// Computes the value from the index of each loop that it depends on.
  Value materialize(OpBuilder &builder, Location loc,
                    function_ref<Value(unsigned)> getIndex) const;

private:
  void trim();

  /// Ends with one that is not zero.
  SmallVector<int64_t, 4> factors;
  int64_t offset;
};

using Indices = SmallVector<Linear, 3>;

/// Each loop's own index.
Indices getLoopIndices(unsigned numLoops);

std::optional<Indices> applyMap(AffineMap map, ArrayRef<Linear> loops);

/// What `value` in the body of `op` is, when its loops are at `loops`.
std::optional<Linear> getLinear(Value value, linalg::LinalgOp op,
                                ArrayRef<Linear> loops);

/// An operand of `op` and its dimension that have the extent of `loop`.
std::pair<Value, int64_t> findExtent(linalg::LinalgOp op, int64_t loop);

Value getIndex(OpBuilder &builder, Location loc, int64_t value);

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_LINEAR_H
