#include "braid/transforms/packing/Problem.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace mlir::braid::packing {

/// Each (time, whether it begins, buffer) in order, so ends come first.
static std::vector<std::tuple<int64_t, bool, size_t>>
listEvents(const std::vector<Buffer> &buffers) {
  std::vector<std::tuple<int64_t, bool, size_t>> events;
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].size == 0 || buffers[i].begin >= buffers[i].end)
      continue;
    events.emplace_back(buffers[i].begin, true, i);
    events.emplace_back(buffers[i].end, false, i);
  }
  std::sort(events.begin(), events.end());
  return events;
}

Peak findPeak(const std::vector<Buffer> &buffers) {
  Peak peak{0, 0};
  uint64_t alive = 0;
  for (auto [time, begins, i] : listEvents(buffers)) {
    alive = begins ? alive + buffers[i].size : alive - buffers[i].size;
    if (alive > peak.bytes)
      peak = {alive, time};
  }
  return peak;
}

/// The whole grains that an item takes. One that is aligned to the grain wastes
/// the rest of its last grain; another may hide its remainder in such waste.
static uint64_t weigh(const Item &item, uint64_t grain) {
  return item.alignment >= grain ? alignUp(item.size, grain)
                                 : item.size & ~(grain - 1);
}

/// Any grain gives a valid bound. The heaviest tends to give the tightest.
static uint64_t chooseGrain(const std::vector<Item> &items,
                            const std::set<uint64_t> &alignments) {
  std::pair<uint64_t, uint64_t> best{0, 1};
  for (uint64_t grain : alignments) {
    uint64_t total = 0, overhang = 0;
    for (const Item &item : items) {
      uint64_t weight = weigh(item, grain);
      total += weight;
      overhang = std::max(overhang, weight - std::min(weight, item.size));
    }
    best = std::max(best, {total - overhang, grain});
  }
  return best.second;
}

static void computeLoads(Problem &problem) {
  std::set<uint64_t> alignments;
  for (const Item &item : problem.items)
    alignments.insert(item.alignment);
  problem.quantum = *alignments.begin();
  uint64_t grain = chooseGrain(problem.items, alignments);

  // Differences between sections, which may wrap until they are summed.
  std::vector<uint64_t> weights(problem.numSections + 1), sizes = weights;
  // Each (padding, end) of the items so far.
  std::set<std::pair<uint64_t, unsigned>> paddings;
  uint64_t load = 0, alive = 0;
  auto item = problem.items.begin();
  for (unsigned section = 0; section < problem.numSections; ++section) {
    for (; item != problem.items.end() && item->begin == section; ++item) {
      item->extent = alignUp(item->size, problem.quantum);
      item->weight = weigh(*item, grain);
      weights[section] += item->weight;
      weights[item->end] -= item->weight;
      sizes[section] += item->size;
      sizes[item->end] -= item->size;
      paddings.emplace(item->weight - std::min(item->weight, item->size),
                       item->end);
    }
    while (paddings.rbegin()->second <= section)
      paddings.erase(*paddings.rbegin());
    load += weights[section];
    alive += sizes[section];
    uint64_t overhang = paddings.rbegin()->first;
    problem.load.push_back(load);
    problem.overhang.push_back(overhang);
    problem.bound = std::max({problem.bound, alive, load - overhang});
  }
}

std::vector<Problem> splitIntoProblems(const std::vector<Buffer> &buffers) {
  std::vector<Problem> problems;
  std::vector<size_t> itemOf(buffers.size());
  size_t alive = 0;
  bool growing = false;
  for (auto [time, begins, i] : listEvents(buffers)) {
    if (alive == 0)
      problems.emplace_back();
    Problem &problem = problems.back();
    if (begins) {
      itemOf[i] = problem.items.size();
      problem.items.push_back({problem.numSections, 0, buffers[i].size,
                               buffers[i].alignment, 0, 0, i});
      ++alive;
    } else {
      if (growing)
        ++problem.numSections;
      problem.items[itemOf[i]].end = problem.numSections;
      --alive;
    }
    growing = begins;
  }
  for (Problem &problem : problems)
    computeLoads(problem);
  return problems;
}

Packing Problem::measure(std::vector<uint64_t> offsets) const {
  uint64_t size = 0;
  for (size_t i = 0; i < items.size(); ++i)
    size = std::max(size, offsets[i] + items[i].size);
  return {std::move(offsets), size};
}

} // namespace mlir::braid::packing
