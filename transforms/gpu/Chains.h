// The device work that the host has queued and not yet waited for.

#ifndef BRAID_TRANSFORMS_GPU_CHAINS_H
#define BRAID_TRANSFORMS_GPU_CHAINS_H

#include "Footprints.h"

namespace mlir::braid::gpu_detail {

/// Work that is done when all of `tokens` are. The tokens are joined only when
/// an op needs a single one. A chain that is only expected has none.
struct Chain {
  Footprint footprint;
  SmallVector<Value, 1> tokens;

  void merge(Chain other) {
    footprint |= other.footprint;
    // Copying the shorter list keeps a long series of merges linear.
    if (other.tokens.size() > tokens.size())
      std::swap(tokens, other.tokens);
    tokens.append(other.tokens);
  }
  bool operator==(const Chain &other) const {
    return footprint == other.footprint && tokens == other.tokens;
  }
};

/// Chains that can run side by side, the least recently used first. Two may
/// conflict, if one has forked from the other.
class Chains {
public:
  /// The bound makes each step take constant time.
  static constexpr unsigned kLimit = 32;

  /// Adds `chain`, merged with those that it conflicts with.
  void add(Chain chain) {
    Chain merged = take(chain.footprint);
    merged.merge(std::move(chain));
    append(std::move(merged));
  }

  /// Adds `chain`, merged with the oldest if there would be more than `limit`.
  void append(Chain chain, unsigned limit = kLimit) {
    makeRoom(chain, limit);
    chains.push_back(std::move(chain));
  }

  /// Adds the footprints of `others` without their tokens. They stay apart from
  /// each other.
  void addExpected(const Chains &others) {
    SmallVector<Footprint, 2> added;
    for (const Chain &other : others)
      if (!find(other.footprint))
        added.push_back(other.footprint);
    for (Footprint &footprint : added)
      footprint |= take(footprint).footprint;
    for (const Footprint &footprint : added)
      append({footprint, {}});
  }

  /// Returns the chain that a device op continues, with the tokens that it must
  /// follow. A chain that some `concurrent` op needs too stays for that one.
  Chain follow(const Footprint &footprint, const Footprint &concurrent,
               unsigned limit) {
    Chain next = {footprint, {}};
    for (Chain &chain : split(footprint)) {
      // Whatever touches what this op writes will follow this op.
      Footprint rest =
          chain.footprint - Footprint{footprint.written, footprint.written};
      if (!rest.conflictsWith(concurrent) || chain.tokens.size() > kLimit ||
          chain.footprint == Footprint::everything()) {
        next.merge(std::move(chain));
        continue;
      }
      next.tokens.append(chain.tokens);
      chains.push_back({rest, std::move(chain.tokens)});
    }
    makeRoom(next, limit);
    return next;
  }

  /// Removes and returns the chains that conflict with `footprint`.
  Chains split(const Footprint &footprint) {
    Chains removed;
    auto *kept = chains.begin();
    for (Chain &chain : chains)
      if (chain.footprint.conflictsWith(footprint))
        removed.chains.push_back(std::move(chain));
      else
        std::swap(*kept++, chain);
    chains.erase(kept, chains.end());
    return removed;
  }

  /// As `split`, but merges them.
  Chain take(const Footprint &footprint) { return split(footprint).takeAll(); }

  /// Merges the oldest chains into `chain`, until fewer than `limit` are left.
  void makeRoom(Chain &chain, unsigned limit) {
    for (; chains.size() >= limit; chains.erase(chains.begin()))
      chain.merge(std::move(chains.front()));
  }

  Chain takeAll() {
    Chain merged;
    for (Chain &chain : chains)
      merged.merge(std::move(chain));
    chains.clear();
    return merged;
  }

  /// The position of a chain whose footprint is `footprint`, or else contains
  /// it.
  std::optional<unsigned> find(const Footprint &footprint) const {
    std::optional<unsigned> found;
    for (auto [index, chain] : llvm::enumerate(chains))
      if (found ? chain.footprint == footprint
                : chain.footprint.contains(footprint))
        found = index;
    return found;
  }

  /// The positions of a few chains that together contain `footprint`, or none.
  SmallVector<unsigned, 2> findCover(Footprint footprint) const {
    if (std::optional<unsigned> whole = find(footprint))
      return {*whole};
    SmallVector<unsigned, 2> cover;
    auto countLeft = [&](const Chain &chain) {
      Footprint left = footprint - chain.footprint;
      return left.touched.count() + left.written.count();
    };
    while (!empty() && footprint.touched.any()) {
      const Chain *best =
          llvm::min_element(chains, [&](const Chain &a, const Chain &b) {
            return countLeft(a) < countLeft(b);
          });
      if (footprint - best->footprint == footprint)
        return {};
      footprint = footprint - best->footprint;
      cover.push_back(best - begin());
    }
    return cover;
  }

  Footprint getFootprint() const {
    Footprint footprint;
    for (const Chain &chain : chains)
      footprint |= chain.footprint;
    return footprint;
  }

  bool operator==(const Chains &other) const { return chains == other.chains; }
  bool empty() const { return chains.empty(); }
  unsigned size() const { return chains.size(); }
  Chain *begin() { return chains.begin(); }
  Chain *end() { return chains.end(); }
  const Chain *begin() const { return chains.begin(); }
  const Chain *end() const { return chains.end(); }

private:
  SmallVector<Chain, 0> chains;
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_CHAINS_H
