#include "braid/transforms/packing/Skyline.h"

namespace mlir::braid::packing {

Skyline::Skyline(const Problem &problem, uint64_t &steps)
    : floors(problem.numSections), loads(problem.load),
      alive(problem.numSections),
      firstItem(problem.numSections + 1, problem.items.size()),
      lastPlaced(problem.numSections, noItem), rests(problem.items.size()),
      offsets(problem.items.size()), problem(problem), steps(steps),
      numOpen(problem.numSections), crossings(problem.numSections + 1),
      watched(problem.numSections) {
  for (unsigned i = problem.items.size(); i-- != 0;) {
    const Item &item = problem.items[i];
    firstItem[item.begin] = i;
    for (unsigned section = item.begin; section < item.end; ++section) {
      alive[section].push_back(i);
      watched[section] = i;
      ++numOpen[section];
      crossings[section] += section != item.begin;
    }
    steps += item.end - item.begin;
  }
}

std::optional<Skyline::Conflict> Skyline::apply(const Move &move) {
  auto [begin, end] = move.range;
  history.push_back({move, trail.size(), lastPlaced[begin]});
  std::fill(floors.begin() + begin, floors.begin() + end, move.to);
  Range affected = move.range;
  if (move.item != noItem) {
    for (unsigned section = begin; section < end; ++section) {
      loads[section] -= problem.items[move.item].weight;
      --numOpen[section];
      crossings[section] -= section != begin;
    }
    lastPlaced[begin] = move.item;
    offsets[move.item] = move.from;
    trail.emplace_back(move.item, std::exchange(rests[move.item], unbounded));

    auto lift = [&](unsigned i) {
      if (rests[i] >= move.to)
        return;
      const Item &item = problem.items[i];
      trail.emplace_back(i, rests[i]);
      rests[i] = alignUp(move.to, item.alignment);
      affected.include({item.begin, item.end});
    };
    for (unsigned i : alive[begin])
      lift(i);
    for (unsigned i = firstItem[begin + 1]; i < firstItem[end]; ++i)
      lift(i);
    steps += alive[begin].size() + firstItem[end] - firstItem[begin];
    // The loads miss the part of an item that exceeds its weight.
    if (move.from + problem.items[move.item].size > capacity)
      return Conflict{move.range, begin};
  }

  steps += affected.end - affected.begin;
  for (unsigned section = affected.begin; section < affected.end; ++section)
    if (!hasRoom(section))
      return Conflict{explain(section), section};
  return std::nullopt;
}

void Skyline::undo() {
  const Record &record = history.back();
  const Move &move = record.move;
  auto [begin, end] = move.range;
  std::fill(floors.begin() + begin, floors.begin() + end, move.from);
  if (move.item != noItem) {
    for (unsigned section = begin; section < end; ++section) {
      loads[section] += problem.items[move.item].weight;
      ++numOpen[section];
      crossings[section] += section != begin;
    }
  }
  lastPlaced[begin] = record.lastPlaced;
  steps += end - begin + trail.size() - record.trailSize;
  for (; trail.size() > record.trailSize; trail.pop_back())
    rests[trail.back().first] = trail.back().second;
  history.pop_back();
}

/// Whether the open items of the section can stack up within the capacity.
bool Skyline::hasRoom(unsigned section) {
  if (isDone(section))
    return true;
  auto findOpen = [&](auto predicate) {
    for (unsigned i : alive[section]) {
      ++steps;
      if (isOpen(i) && predicate(i))
        return i;
    }
    return noItem;
  };

  uint64_t top = floors[section] + loads[section];
  // Only the padding of the top item may stick out.
  auto canBeTop = [&](unsigned i) {
    return top + problem.items[i].size <= capacity + problem.items[i].weight;
  };
  if (top > capacity && findOpen(canBeTop) == noItem)
    return false;

  uint64_t limit = floors[section] + getSlack(section);
  if (rests[watched[section]] <= limit)
    return true;
  unsigned low = findOpen([&](unsigned i) { return rests[i] <= limit; });
  if (low != noItem)
    watched[section] = low;
  return low != noItem;
}

/// Spans the nearest floor that holds each open item of the section too high.
Range Skyline::explain(unsigned section) const {
  Range range{section, section + 1};
  if (floors[section] + loads[section] > capacity + problem.overhang[section])
    return range;
  uint64_t limit = floors[section] + getSlack(section);
  for (unsigned i : alive[section]) {
    if (!isOpen(i) || rests[i] <= limit)
      continue;
    const Item &item = problem.items[i];
    auto blocks = [&](unsigned other) {
      return item.begin <= other && other < item.end &&
             alignUp(floors[other], item.alignment) > limit;
    };
    unsigned distance = 0;
    while (!blocks(section + distance) && !blocks(section - distance))
      ++distance;
    unsigned blocker =
        blocks(section + distance) ? section + distance : section - distance;
    range.include({blocker, blocker + 1});
    steps += distance + 1;
  }
  return range;
}

Range Skyline::findPlateau(unsigned section) const {
  Range plateau{section, section + 1};
  while (isJoined(plateau.begin) &&
         floors[plateau.begin - 1] == floors[section])
    --plateau.begin;
  while (isJoined(plateau.end) && floors[plateau.end] == floors[section])
    ++plateau.end;
  steps += plateau.end - plateau.begin;
  return plateau;
}

uint64_t Skyline::findWall(Range plateau) const {
  return std::min(isJoined(plateau.begin) ? floors[plateau.begin - 1]
                                          : unbounded,
                  isJoined(plateau.end) ? floors[plateau.end] : unbounded);
}

} // namespace mlir::braid::packing
