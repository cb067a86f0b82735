#include "braid/transforms/packing/FirstFit.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mlir::braid::packing {
namespace {

/// The bytes that are taken, as two segment trees over the sections. An item
/// meets those that cover its first section, and those that begin in its range.
class Occupancy {
public:
  explicit Occupancy(unsigned numSections) {
    while (leaves < numSections)
      leaves *= 2;
    covering.resize(2 * leaves);
    beginning.resize(2 * leaves);
  }

  uint64_t place(const Item &item) {
    cursors.clear();
    forEachNode(item, covering, beginning, [&](const Spans &spans) {
      if (!spans.empty())
        cursors.emplace_back(spans.begin(), spans.end());
    });
    uint64_t offset = findGap(item);
    forEachNode(item, beginning, covering, [&](Spans &spans) {
      insert(spans, {offset, offset + item.extent});
    });
    return offset;
  }

private:
  struct Span {
    uint64_t begin, end;
  };
  /// In order, and merged where they touch.
  using Spans = std::vector<Span>;
  using Tree = std::vector<Spans>;

  static bool endsBefore(const Span &span, uint64_t offset) {
    return span.end < offset;
  }

  static void insert(Spans &spans, Span span) {
    auto first =
        std::lower_bound(spans.begin(), spans.end(), span.begin, endsBefore);
    auto last = first;
    for (; last != spans.end() && last->begin <= span.end; ++last)
      span = {std::min(span.begin, last->begin), std::max(span.end, last->end)};
    if (first == last) {
      spans.insert(first, span);
      return;
    }
    *first = span;
    spans.erase(first + 1, last);
  }

  /// Visits the nodes of `path` above the item's first section, and the nodes
  /// of `range` that make up its sections.
  template <typename Visit>
  void forEachNode(const Item &item, Tree &path, Tree &range, Visit visit) {
    size_t left = leaves + item.begin, right = leaves + item.end;
    for (size_t node = left; node != 0; node /= 2)
      visit(path[node]);
    for (; left < right; left /= 2, right /= 2) {
      if (left % 2)
        visit(range[left++]);
      if (right % 2)
        visit(range[--right]);
    }
  }

  uint64_t findGap(const Item &item) {
    probesLeft += probesPerItem;
    uint64_t offset = 0;
    for (bool moved = true; moved;) {
      moved = false;
      for (auto &[next, end] : cursors) {
        if (next == end)
          continue;
        if (--probesLeft < 0)
          return findTop(item);
        if (next->end <= offset)
          next = std::lower_bound(next, end, offset + 1, endsBefore);
        for (; next != end && next->begin < offset + item.extent; ++next) {
          offset = std::max(offset, alignUp(next->end, item.alignment));
          moved = true;
          --probesLeft;
        }
      }
    }
    return offset;
  }

  uint64_t findTop(const Item &item) const {
    uint64_t top = 0;
    for (const auto &cursor : cursors)
      top = std::max(top, (cursor.second - 1)->end);
    return alignUp(top, item.alignment);
  }

  /// Gaps can be as many as items. Once the probes are spent, items go on top.
  static constexpr int64_t probesPerItem = 256;
  int64_t probesLeft = 1 << 23;
  size_t leaves = 1;
  Tree covering, beginning;
  std::vector<std::pair<Spans::const_iterator, Spans::const_iterator>> cursors;
};

} // namespace

Packing packFirstFit(const Problem &problem, uint64_t goal) {
  using Key = std::pair<uint64_t, uint64_t> (*)(const Item &);
  // Largest first suits short lifetimes; longest first stacks nested ones.
  static constexpr Key keys[] = {
      [](const Item &item) -> std::pair<uint64_t, uint64_t> {
        return {item.extent, item.end - item.begin};
      },
      [](const Item &item) -> std::pair<uint64_t, uint64_t> {
        return {item.end - item.begin, item.extent};
      }};

  const std::vector<Item> &items = problem.items;
  Packing best{{}, UINT64_MAX};
  for (Key key : keys) {
    std::vector<unsigned> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) {
      return key(items[a]) > key(items[b]);
    });
    Occupancy occupancy(problem.numSections);
    std::vector<uint64_t> offsets(items.size());
    for (unsigned i : order)
      offsets[i] = occupancy.place(items[i]);
    Packing packing = problem.measure(std::move(offsets));
    if (packing.size < best.size)
      best = std::move(packing);
    if (best.size <= goal)
      break;
  }
  return best;
}

} // namespace mlir::braid::packing
