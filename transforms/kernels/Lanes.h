#ifndef BRAID_TRANSFORMS_KERNELS_LANES_H
#define BRAID_TRANSFORMS_KERNELS_LANES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::braid::kernels {

/// A value of the body for several iterations: a vector, or a scalar if they
/// agree on it. A complex number has two, its real and its imaginary part.
using Parts = SmallVector<Value, 2>;

/// Where the element of each lane lies, counted in elements from `pointer`.
struct Address {
  Value pointer;
  Type element;
  /// The distance between neighbours, unless there are `offsets`.
  int64_t stride = 0;
  Value offsets = nullptr;
};

/// Builds the ops on vectors of one width.
class LaneBuilder : public ImplicitLocOpBuilder {
public:
  LaneBuilder(const ImplicitLocOpBuilder &builder, int64_t width)
      : ImplicitLocOpBuilder(builder), width(width) {}

  VectorType getVectorType(Type element) const {
    return VectorType::get(width, element);
  }
  /// Leaves a vector as it is.
  Value broadcast(Value value);
  /// 0, `step`, 2 * `step` and so on.
  Value getSteps(Type element, int64_t step);
  /// Gives a vector if any operand is one.
  Value select(Value condition, Value ifTrue, Value ifFalse);
  Value shuffle(Value first, Value second, ArrayRef<int32_t> lanes);

  Value advance(Value pointer, Type element, Value count);

  /// Without a `mask` all lanes take part. One that it turns off touches no
  /// memory, and loads zero.
  Parts load(const Address &address, bool isVector, Value mask);
  void store(const Address &address, const Parts &parts, Value mask);

  const int64_t width;
};

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_LANES_H
