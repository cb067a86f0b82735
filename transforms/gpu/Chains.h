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

/// Chains that can run side by side, the least recently used first.
class Chains {
public:
  /// Devices have only so many queues, and the bound makes each step constant.
  static constexpr unsigned kLimit = 16;

  /// Adds `chain`, merged with those that it conflicts with.
  void add(Chain chain) {
    Chain merged = takeOrMakeRoom(chain.footprint);
    merged.merge(std::move(chain));
    chains.push_back(std::move(merged));
  }

  /// Adds the footprints of `others` without their tokens.
  void addExpected(const Chains &others) {
    for (const Chain &other : others)
      if (!find(other.footprint))
        add({other.footprint, {}});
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

  /// As `take`, but if no room is left for a chain, takes the oldest.
  Chain takeOrMakeRoom(const Footprint &footprint) {
    Chain taken = take(footprint);
    if (chains.size() == kLimit) {
      taken = std::move(chains.front());
      chains.erase(chains.begin());
    }
    return taken;
  }

  Chain takeAll() {
    Chain merged;
    for (Chain &chain : chains)
      merged.merge(std::move(chain));
    chains.clear();
    return merged;
  }

  /// The position of a chain whose footprint contains `footprint`.
  std::optional<unsigned> find(const Footprint &footprint) const {
    for (auto [index, chain] : llvm::enumerate(chains))
      if (chain.footprint.contains(footprint))
        return index;
    return std::nullopt;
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
