#include "braid/transforms/packing/Search.h"

#include <tuple>

namespace mlir::braid::packing {

uint64_t Search::countOverlaps(const Problem &problem) {
  // Counts each pair at its earlier item. Some item begins in every section.
  std::vector<uint64_t> begun(problem.numSections + 1);
  for (size_t i = 0; i < problem.items.size(); ++i)
    begun[problem.items[i].begin + 1] = i + 1;
  uint64_t overlaps = 0;
  for (size_t i = 0; i < problem.items.size(); ++i)
    overlaps += begun[problem.items[i].end] - i;
  return overlaps;
}

Search::Search(const Problem &problem, uint64_t &steps)
    : problem(problem), steps(steps), skyline(problem, steps),
      pressures(problem.items.size()), ranks(problem.items.size()),
      blames(problem.numSections, blameUnit),
      candidateDeltas(problem.numSections + 1) {
  while (numLeaves < problem.numSections)
    numLeaves *= 2;
  scores.resize(2 * numLeaves, Skyline::unbounded);
  for (unsigned section = 0; section < problem.numSections; ++section)
    for (unsigned i : skyline.alive[section])
      pressures[i] = std::max(pressures[i], problem.load[section]);
}

/// No one order suits all inputs, so runs take turns: longest first, greatest
/// area first, and most crowded first. Items of one shape get one rank.
void Search::rankItems() {
  uint64_t unit = problem.bound / 65536 + 1;
  for (size_t i = 0; i < ranks.size(); ++i) {
    const Item &item = problem.items[i];
    uint64_t length = item.end - item.begin, size = item.extent / unit + 1;
    uint64_t hash = numRestarts;
    for (uint64_t word : {uint64_t(item.begin), length, item.size})
      hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
    uint64_t noise = 512 + (hash >> 56);
    uint64_t keys[] = {((length << 16) + size) * noise, length * size * noise,
                       (pressures[i] / unit << 32) + length * noise};
    ranks[i] = keys[numRestarts % 3];
  }
  steps += 4 * ranks.size();
}

Search::Outcome Search::find(uint64_t capacity, uint64_t numRuns,
                             uint64_t stepLimit) {
  skyline.capacity = capacity;
  // A restart places every item again, so large problems restart less often.
  uint64_t shortestRun = 64 + problem.items.size() / 8;
  // Luby's sequence, 1 1 2 1 1 2 4 ..., by Knuth's reluctant doubling.
  uint64_t round = 1, length = 1;
  for (; numRuns != 0 && steps < stepLimit; --numRuns) {
    for (; !choices.empty(); choices.pop_back())
      undo();
    moves.clear();
    stale = {0, problem.numSections};
    for (uint64_t &blame : blames)
      blame -= (blame - blameUnit + 7) / 8;
    rankItems();
    ++numRestarts;

    Outcome outcome = run(shortestRun * length, stepLimit);
    if (outcome != Outcome::Unknown)
      return outcome;
    if ((round & -round) == length) {
      ++round;
      length = 1;
    } else {
      length *= 2;
    }
  }
  return Outcome::Unknown;
}

/// Returns with one move made for each choice.
Search::Outcome Search::run(uint64_t numConflicts, uint64_t stepLimit) {
  while (std::optional<unsigned> section = selectSection()) {
    if (numConflicts == 0 || steps >= stepLimit)
      return Outcome::Unknown;
    branch(*section);
    while (true) {
      Choice &choice = choices.back();
      Range cause = choice.cause;
      if (moves.size() == choice.firstMove) {
        choices.pop_back();
      } else {
        choice.changed = moves.back().range;
        stale.include(choice.changed);
        std::optional<Skyline::Conflict> conflict = skyline.apply(moves.back());
        moves.pop_back();
        steps += 32;
        if (!conflict)
          break;
        blame(conflict->section);
        cause = conflict->range;
        numConflicts -= numConflicts != 0;
      }

      // The other moves of a choice elsewhere would end in the same conflict.
      for (;; choices.pop_back()) {
        if (choices.empty())
          return Outcome::Impossible;
        undo();
        if (choices.back().changed.meets(cause))
          break;
        moves.resize(choices.back().firstMove);
      }
      choices.back().cause.include(cause);
    }
  }
  return Outcome::Found;
}

void Search::undo() {
  skyline.undo();
  stale.include(choices.back().changed);
}

void Search::blame(unsigned section) {
  blames[section] += blameUnit;
  stale.include({section, section + 1});
}

/// Whether the item can lie on the floor of the valley.
bool Search::isCandidate(unsigned i, Range valley) const {
  const Item &item = problem.items[i];
  if (skyline.rests[i] != skyline.floors[valley.begin] ||
      item.begin < valley.begin || item.end > valley.end)
    return false;

  // Where two stacked items could swap, one order is enough.
  unsigned j = skyline.lastPlaced[item.begin];
  if (j == Skyline::noItem || ranks[j] >= ranks[i])
    return true;
  const Item &below = problem.items[j];
  bool canSwap = below.end == item.end && below.alignment == item.alignment &&
                 skyline.offsets[j] + below.extent == skyline.rests[i] &&
                 alignUp(item.extent, item.alignment) == item.extent &&
                 below.extent - below.size >= item.extent - item.size;
  return !canSwap;
}

/// Fails first: prefers few alternatives, little slack and many conflicts.
void Search::score(Range plateau) {
  auto [begin, end] = plateau;
  uint64_t *leaves = &scores[numLeaves];
  std::fill(leaves + begin, leaves + end, Skyline::unbounded);
  if (skyline.isDone(begin) ||
      skyline.findWall(plateau) < skyline.floors[begin])
    return;

  std::fill_n(candidateDeltas.begin() + begin, end - begin + 1, 0);
  // A valley with no candidate has at most one move.
  leaves[begin] = 0;
  for (unsigned i = skyline.firstItem[begin]; i < skyline.firstItem[end]; ++i) {
    if (!isCandidate(i, plateau))
      continue;
    ++candidateDeltas[problem.items[i].begin];
    --candidateDeltas[problem.items[i].end];
    leaves[begin] = Skyline::unbounded;
  }
  steps += skyline.firstItem[end] - skyline.firstItem[begin] + end - begin;
  if (leaves[begin] == 0)
    return;

  uint64_t unit = skyline.capacity / 4096 + 1;
  int numCandidates = 0;
  for (unsigned section = begin; section < end; ++section) {
    numCandidates += candidateDeltas[section];
    uint64_t slack = skyline.getSlack(section);
    bool canWaste = slack >= problem.quantum;
    uint64_t numMoves = numCandidates + canWaste;
    if (numCandidates == 0 && canWaste)
      continue;
    leaves[section] =
        numMoves <= 1
            ? numMoves
            : 2 + (numMoves * (slack / unit + 64) << 16) / blames[section];
  }
}

/// Returns nothing once all items are placed.
std::optional<unsigned> Search::selectSection() {
  // A change can make or unmake a valley on either side.
  unsigned begin = skyline.findPlateau(std::max(stale.begin, 1U) - 1).begin;
  unsigned end = begin;
  while (end < std::min(stale.end + 1, problem.numSections)) {
    Range plateau = skyline.findPlateau(end);
    score(plateau);
    end = plateau.end;
  }
  stale = {problem.numSections, 0};

  size_t left = numLeaves + begin, right = numLeaves + end - 1;
  while (left > 1) {
    left /= 2;
    right /= 2;
    for (size_t node = left; node <= right; ++node)
      scores[node] = std::min(scores[2 * node], scores[2 * node + 1]);
    steps += right - left + 1;
  }
  if (scores[1] == Skyline::unbounded)
    return std::nullopt;
  size_t node = 1;
  while (node < numLeaves)
    node = 2 * node + (scores[2 * node] != scores[node]);
  return node - numLeaves;
}

void Search::branch(unsigned section) {
  const std::vector<Item> &items = problem.items;
  Range valley = skyline.findPlateau(section), here{section, section + 1};
  Range walled{valley.begin - skyline.isJoined(valley.begin),
               valley.end + skyline.isJoined(valley.end)};
  uint64_t floor = skyline.floors[section];

  // With no candidate, the floor rises to where an item can next lie.
  uint64_t next = skyline.findWall(valley), lowestTop = Skyline::unbounded;
  unsigned i = skyline.firstItem[valley.begin];
  unsigned last = skyline.firstItem[valley.end];
  for (; i < last && !isCandidate(i, valley); ++i, ++steps) {
    if (!skyline.isOpen(i) || items[i].end > valley.end)
      continue;
    if (skyline.rests[i] > floor)
      next = std::min(next, skyline.rests[i]);
    lowestTop = std::min(lowestTop, skyline.rests[i] + items[i].extent);
  }
  if (i == last) {
    choices.push_back({moves.size(), valley, walled});
    // To waste a gap that holds an item is not canonical.
    if (next < lowestTop)
      moves.push_back({valley, floor, next, Skyline::noItem});
    else
      blame(section);
    return;
  }

  Choice choice{moves.size(), here, here};
  // The last resort is that no item lies here.
  moves.push_back({here, floor, floor + problem.quantum, Skyline::noItem});
  for (unsigned j : skyline.alive[section]) {
    if (!skyline.isOpen(j))
      continue;
    const Item &item = items[j];
    choice.cause.include(
        {std::max(item.begin, walled.begin), std::min(item.end, walled.end)});
    if (isCandidate(j, valley))
      moves.push_back({{item.begin, item.end}, floor, floor + item.extent, j});
  }
  choices.push_back(choice);

  auto describe = [&](const Skyline::Move &move) {
    const Item &item = items[move.item];
    return std::tie(ranks[move.item], item.begin, item.end, item.size,
                    item.alignment);
  };
  auto first = moves.begin() + choice.firstMove + 1;
  steps += skyline.alive[section].size() + 8 * (moves.end() - first);
  std::sort(first, moves.end(), [&](const auto &a, const auto &b) {
    return std::pair(describe(a), a.item) < std::pair(describe(b), b.item);
  });
  // Items of one shape lead to the same packings.
  auto isSame = [&](const auto &a, const auto &b) {
    return describe(a) == describe(b);
  };
  moves.erase(std::unique(first, moves.end(), isSame), moves.end());
}

} // namespace mlir::braid::packing
