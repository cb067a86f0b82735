// What a program costs after Braid's passes, beside a rival.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_COSTS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_COSTS_H

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace mlir::braid::test {

struct Costs {
  int64_t allocations = 0, peakBytes = 0, copiedBytes = 0;

  Costs &operator+=(const Costs &other);
};
raw_ostream &operator<<(raw_ostream &out, const Costs &costs);

/// Braid's bufferizer meets upstream's, and the optimizer meets its absence.
enum class Rival { Upstream, Unoptimized };

struct Comparison {
  Costs braid, rival;

  bool copiesMore() const { return braid.copiedBytes > rival.copiedBytes; }
  /// More allocations are a fair price for a lower peak.
  bool allocatesMore() const {
    return braid.allocations > rival.allocations &&
           braid.peakBytes >= rival.peakBytes;
  }
};

/// Both sides get the same simplified program. Returns nothing unless
/// both run it rightly and free all that they allocate.
std::optional<Comparison> compareCosts(ModuleOp program, Rival rival);

/// The text of a small program that costs more in the way that `program` does.
std::string shrinkExcess(ModuleOp program, Rival rival);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_COSTS_H
