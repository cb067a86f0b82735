#ifndef BRAID_TRANSFORMS_KERNELS_VECTORIZER_H
#define BRAID_TRANSFORMS_KERNELS_VECTORIZER_H

#include "Lanes.h"
#include "braid/transforms/kernels/Schedule.h"

namespace mlir::braid::kernels {

/// What the function of a kernel has in place of the values around its op.
struct Environment {
  struct Buffer {
    Value pointer;
    SmallVector<int64_t> strides;
    /// Null where the stride is static.
    SmallVector<Value> dynamicStrides;
  };
  DenseMap<Value, Buffer> buffers;
  DenseMap<Value, Value> scalars;
  SmallVector<Value> extents;
};

/// One of the copies of the body in a step: its number along each loop.
using Copy = SmallVector<int64_t, 6>;

/// The iterations that one step of all loops runs.
struct Tile {
  /// The copies that differ along `loops`, with zero for the other loops.
  SmallVector<Copy> getCopies(LoopSet loops) const;

  SmallVector<Value> starts;
  /// Fewer than the schedule's at the end of a loop.
  SmallVector<int64_t> unroll;
  /// The lanes of the last copy along the vector loop, if not all are in use.
  Value mask;
};

/// Computes values of the body for the copies of one tile, each at most once,
/// and only those that are asked for. Both sides of a condition are computed,
/// with a mask on what may trap.
class Vectorizer {
public:
  Vectorizer(const Kernel &kernel, const Schedule &schedule,
             const Environment &environment, const Tile &tile,
             LaneBuilder &builder)
      : kernel(kernel), schedule(schedule), environment(environment),
        tile(tile), builder(builder) {}

  Parts get(Value value, const Copy &copy);
  void set(Value value, const Copy &copy, const Parts &parts);

  Parts loadOutput(unsigned output, const Copy &copy);
  void storeOutput(unsigned output, const Copy &copy, Parts parts);

  /// Null if all lanes of `copy` are in use.
  Value getMask(const Copy &copy) const;

private:
  bool isVector(LoopSet loops) const {
    return loops & only(schedule.vectorLoop);
  }
  std::pair<Value, int64_t> getKey(Value value, const Copy &copy) const;
  Parts compute(Value value, const Copy &copy);
  Parts computeResult(OpResult result, const Copy &copy);
  Parts computeLanewise(OpResult result, const Copy &copy);
  Value compareNarrowly(Operation *op, const Copy &copy);
  Value getGuard(Value value, const Copy &copy);

  std::optional<Linear> asLinear(Value value) const;
  Linear moveToCopy(const Linear &index, const Copy &copy) const;
  Value getFirstLane(const Linear &index);
  Value computeLinear(const Linear &index, const Copy &copy, Type type);
  Address locate(const Access &access, const Copy &copy);

  const Kernel &kernel;
  const Schedule &schedule;
  const Environment &environment;
  const Tile &tile;
  LaneBuilder &builder;
  DenseMap<std::pair<Value, int64_t>, Parts> known;
  DenseMap<const Access *, Value> origins;
};

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_VECTORIZER_H
