#ifndef BRAID_TRANSFORMS_INLINE_COSTS_H
#define BRAID_TRANSFORMS_INLINE_COSTS_H

#include "mlir/Interfaces/CallInterfaces.h"

namespace mlir::braid::inlining {

/// A call costs more than other ops, since copies of it invite more copies.
inline constexpr uint64_t kCallCost = 4;
/// How many times more an op counts if it is in a loop.
inline constexpr uint64_t kLoopFactor = 4;

/// Estimates the instructions that `op` becomes, without those of its regions.
uint64_t getCost(Operation *op);

/// What a call shows of one of its arguments.
struct KnownArgument {
  Attribute constant;
  /// Whether it points into a stack slot, which may become registers.
  bool isSlot = false;

  bool operator==(const KnownArgument &other) const {
    return constant == other.constant && isSlot == other.isSlot;
  }
};

SmallVector<KnownArgument> findKnownArguments(CallOpInterface call);

struct Forecast {
  /// The cost of what remains of the body.
  uint64_t cost = 0;
  /// The cost of the ops that would have run, and fold. Those in loops count
  /// several times, if the forecast had no limit.
  uint64_t savedWork = 0;
  /// The calls that become direct, counted likewise.
  uint64_t resolvedCalls = 0;
};

/// Forecasts what folds in `body` under `arguments`. It gives up once the cost
/// passes `limit`, and takes time in proportion to that. Changes no IR.
std::optional<Forecast> lookAhead(Region &body,
                                  ArrayRef<KnownArgument> arguments,
                                  std::optional<uint64_t> limit);

/// Remembers the costs that `lookAhead` gave for one body, of late.
class ForecastCache {
public:
  std::optional<uint64_t>
  getCost(Region &body, SmallVector<KnownArgument> arguments, uint64_t limit);

private:
  struct Entry {
    SmallVector<KnownArgument> arguments;
    uint64_t limit;
    std::optional<uint64_t> cost;
  };
  std::vector<Entry> entries;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_COSTS_H
