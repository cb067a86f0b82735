// A complete search for a packing of a given capacity.
//
// It fills valleys of the skyline: at one section of a valley, either some item
// lies on the floor or none does. It considers only canonical packings, where
// no item can drop, as Moffitt does (MiniMalloc, ASPLOS 2023). A conflict names
// the sections that cause it, and the search jumps back over moves elsewhere.
// Sections with many conflicts go first after a restart.

#ifndef BRAID_TRANSFORMS_PACKING_SEARCH_H
#define BRAID_TRANSFORMS_PACKING_SEARCH_H

#include "braid/transforms/packing/Skyline.h"

namespace mlir::braid::packing {

class Search {
public:
  enum class Outcome { Found, Impossible, Unknown };

  /// The time of one run, and the memory, grow with this.
  static uint64_t countOverlaps(const Problem &problem);

  /// Adds all its work to `steps`.
  Search(const Problem &problem, uint64_t &steps);

  /// Gives up after `numRuns` runs, or when the steps reach `stepLimit`. The
  /// capacity is at least the problem's bound.
  Outcome find(uint64_t capacity, uint64_t numRuns, uint64_t stepLimit);
  /// The packing just found.
  Packing getPacking() const { return problem.measure(skyline.offsets); }

private:
  /// Has the alternatives in `moves` from `firstMove` on. It tries them from
  /// the back.
  struct Choice {
    size_t firstMove;
    /// The sections that its current move changes.
    Range changed;
    /// The sections that limit its moves, or that refuted one.
    Range cause;
  };

  void rankItems();
  Outcome run(uint64_t numConflicts, uint64_t stepLimit);
  bool isCandidate(unsigned item, Range valley) const;
  void score(Range plateau);
  std::optional<unsigned> selectSection();
  void branch(unsigned section);
  void blame(unsigned section);
  void undo();

  static constexpr uint64_t blameUnit = 16;

  const Problem &problem;
  uint64_t &steps;
  Skyline skyline;
  uint64_t numRestarts = 0;
  /// For each item: the greatest load that it is part of, and its rank. Higher
  /// ranks go first.
  std::vector<uint64_t> pressures, ranks;
  /// For each section, its recent conflicts.
  std::vector<uint64_t> blames;
  /// A tournament tree with a leaf for each section. The least goes first.
  size_t numLeaves = 1;
  std::vector<uint64_t> scores;
  /// The sections that changed since they were scored.
  Range stale{0, 0};
  std::vector<int> candidateDeltas;
  std::vector<Choice> choices;
  std::vector<Skyline::Move> moves;
};

} // namespace mlir::braid::packing

#endif // BRAID_TRANSFORMS_PACKING_SEARCH_H
