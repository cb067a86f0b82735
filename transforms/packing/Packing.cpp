#include "braid/transforms/packing/Packing.h"

#include "braid/transforms/packing/FirstFit.h"
#include "braid/transforms/packing/Search.h"

#include <memory>

namespace mlir::braid::packing {
namespace {

/// Chooses which sizes to search for, and for how long.
class Packer {
public:
  Packer(const std::vector<Buffer> &buffers, const Options &options)
      : options(options), numBuffers(buffers.size()) {
    for (Problem &problem : splitIntoProblems(buffers)) {
      bound = std::max(bound, problem.bound);
      parts.push_back({std::move(problem), {}, nullptr});
    }
  }

  Packing run() {
    uint64_t numItems = 0;
    for (Part &part : parts) {
      part.best = packFirstFit(part.problem, getGoal());
      if (part.best.size > getGoal())
        numItems += part.problem.items.size();
    }

    // Few items get few steps, so that a small function never costs much.
    uint64_t few = std::min<uint64_t>(numItems + 8, 1 << 16);
    uint64_t scaled = stepsPerPair * few * few;
    uint64_t effort = std::min(scaled, defaultSteps);
    uint64_t fitEffort = std::min(256 * scaled, capacitySteps);
    if (options.steps) {
      effort = options.steps;
      // Some steps remain to improve a packing that does not fit.
      fitEffort = effort - effort / 8;
    }

    bool mayFit = options.capacity && *options.capacity >= bound;
    // Where the steps would not finish a run, first fit has the last word.
    uint64_t overlapLimit =
        std::min(maxOverlaps, (mayFit ? fitEffort : effort) / stepsPerOverlap);
    for (const Part &part : parts)
      if (part.best.size > getGoal() &&
          Search::countOverlaps(part.problem) > overlapLimit)
        bound = part.best.size;

    if (mayFit && *options.capacity >= bound)
      fit(*options.capacity, UINT64_MAX, fitEffort);
    minimize(options.steps ? effort : steps + effort);

    Packing result{std::vector<uint64_t>(numBuffers), getSize()};
    for (const Part &part : parts)
      for (size_t i = 0; i < part.problem.items.size(); ++i)
        result.offsets[part.problem.items[i].buffer] = part.best.offsets[i];
    return result;
  }

private:
  struct Part {
    Problem problem;
    Packing best;
    std::unique_ptr<Search> search;
  };

  uint64_t getGoal() const {
    return std::max(bound, options.capacity.value_or(0));
  }

  uint64_t getSize() const {
    uint64_t size = 0;
    for (const Part &part : parts)
      size = std::max(size, part.best.size);
    return size;
  }

  /// Tries to bring every part down to `target`.
  bool fit(uint64_t target, uint64_t numRuns, uint64_t stepLimit) {
    steps += parts.size();
    for (Part &part : parts) {
      if (part.best.size <= target)
        continue;
      if (!part.search)
        part.search = std::make_unique<Search>(part.problem, steps);
      Search::Outcome outcome = part.search->find(target, numRuns, stepLimit);
      if (outcome == Search::Outcome::Impossible)
        bound = target + 1;
      if (outcome != Search::Outcome::Found)
        return false;
      part.best = part.search->getPacking();
    }
    return true;
  }

  /// Bisects between the goal and the best size, with more runs each time.
  void minimize(uint64_t stepLimit) {
    // One hard target must not starve the easier ones.
    uint64_t share = (stepLimit - std::min(steps, stepLimit)) / 3 + 1;
    auto attempt = [&](uint64_t target, uint64_t numRuns) {
      return fit(target, numRuns, std::min(stepLimit, steps + share));
    };
    for (uint64_t numRuns = 3; steps < stepLimit;
         numRuns += std::min(numRuns, share)) {
      // The goal is often within reach, and then ends the search at once.
      if (attempt(getGoal(), numRuns))
        return;
      uint64_t tolerance = bound / 1024;
      for (uint64_t low = getGoal();
           low + tolerance < getSize() && steps < stepLimit;) {
        uint64_t target = low + (getSize() - low) / 2;
        if (!attempt(target, numRuns))
          low = target + 1;
      }
      if (!options.steps && getSize() <= bound + tolerance)
        return;
    }
  }

  static constexpr uint64_t stepsPerPair = 2'000;
  static constexpr uint64_t defaultSteps = 200'000'000;
  static constexpr uint64_t capacitySteps = 8'000'000'000;
  static constexpr uint64_t stepsPerOverlap = 32;
  /// Keeps a search within a few hundred megabytes.
  static constexpr uint64_t maxOverlaps = 1 << 24;

  const Options &options;
  size_t numBuffers;
  std::vector<Part> parts;
  /// No smaller packing exists, or can be searched for.
  uint64_t bound = 0;
  uint64_t steps = 0;
};

} // namespace

Packing pack(const std::vector<Buffer> &buffers, const Options &options) {
  return Packer(buffers, options).run();
}

} // namespace mlir::braid::packing
