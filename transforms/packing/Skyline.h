// A partial packing that grows from the bottom up, and can be taken back.

#ifndef BRAID_TRANSFORMS_PACKING_SKYLINE_H
#define BRAID_TRANSFORMS_PACKING_SKYLINE_H

#include "braid/transforms/packing/Problem.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace mlir::braid::packing {

/// The sections [begin, end).
struct Range {
  unsigned begin, end;

  void include(Range other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool meets(Range other) const {
    return begin < other.end && other.begin < end;
  }
};

/// Each section has a floor, below which nothing more goes. An item is open
/// until it is placed. Each member adds the work that it does to `steps`.
class Skyline {
public:
  static constexpr unsigned noItem = ~0U;
  static constexpr uint64_t unbounded = UINT64_MAX;

  /// Puts `item`, if any, on the level floor of `range`, and lifts that floor.
  struct Move {
    Range range;
    uint64_t from, to;
    unsigned item;
  };

  /// No packing of the capacity extends a skyline that is like this one over
  /// `range`. It shows at `section`.
  struct Conflict {
    Range range;
    unsigned section;
  };

  Skyline(const Problem &problem, uint64_t &steps);

  /// Makes the move even if it meets a conflict.
  std::optional<Conflict> apply(const Move &move);
  /// Takes back the last move.
  void undo();

  bool isOpen(unsigned item) const { return rests[item] != unbounded; }
  bool isDone(unsigned section) const { return numOpen[section] == 0; }
  /// Whether an open item crosses the boundary before `section`.
  bool isJoined(unsigned section) const { return crossings[section] != 0; }
  /// The bytes that the section can still waste.
  uint64_t getSlack(unsigned section) const {
    return capacity + problem.overhang[section] - loads[section] -
           floors[section];
  }
  /// The joined sections around `section` that have its floor.
  Range findPlateau(unsigned section) const;
  /// The lower of the joined floors on either side.
  uint64_t findWall(Range plateau) const;

  uint64_t capacity = 0;
  /// For each section: its floor, and the weight of its open items.
  std::vector<uint64_t> floors, loads;
  /// For each section: all its items, the first item to begin there or later,
  /// and the last item placed that begins there.
  std::vector<std::vector<unsigned>> alive;
  std::vector<unsigned> firstItem, lastPlaced;
  /// For each item: its lowest offset above those placed, while it is open, and
  /// its offset after that.
  std::vector<uint64_t> rests, offsets;

private:
  bool hasRoom(unsigned section);
  Range explain(unsigned section) const;

  struct Record {
    Move move;
    size_t trailSize;
    unsigned lastPlaced;
  };

  const Problem &problem;
  uint64_t &steps;
  std::vector<unsigned> numOpen, crossings;
  /// For each section, the item that was last seen low enough to go next.
  std::vector<unsigned> watched;
  std::vector<Record> history;
  /// Each (item, earlier rest).
  std::vector<std::pair<unsigned, uint64_t>> trail;
};

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_SKYLINE_H
