#ifndef BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_ALIASING_H
#define BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_ALIASING_H

#include "braid/transforms/bufferize/analysis/Lifetimes.h"
#include "braid/transforms/bufferize/analysis/Subsets.h"
#include "braid/transforms/bufferize/ir/Ops.h"

#include <deque>

namespace mlir::braid::bufferize {

/// Memory that tensors share, as far as writes must care.
struct Buffer {
  /// Why the buffer may not be written, if it may not.
  std::optional<Reason> whyReadOnly;
  /// The value that it was made for, which covers all of it. May be null.
  Value origin;
  /// Its live values, and whatever else needs its contents.
  unsigned users = 0;
  /// It may really be any of these, or a part of them, and so uses them.
  SmallVector<Buffer *, 1> bases = {};
  /// The buffers that have it as a base. Some are unused by now.
  SmallVector<Buffer *, 0> derived = {};
  /// Its values, the latest last. Some are dead.
  SmallVector<Value, 2> values = {};
  /// The last op that began to use it other than through a value.
  Operation *holder = nullptr;
  /// Some op has asked to write it.
  bool isWritten = false;

  bool isWritable() const { return !whyReadOnly; }
};

/// Where a tensor lies.
struct View {
  Buffer *buffer = nullptr;
  const Subset *subset = nullptr;
  /// A value of the same type in the same place. It dominates this one.
  Value origin;
  bool isUndefined = false;

  bool isAt(const View &other) const {
    return buffer == other.buffer && subset == other.subset;
  }
};

/// Counts, at each point of a walk, who can still see each buffer.
class AliasTracker : public LifetimeWalker {
public:
  /// Prints where each tensor of `function` lay when it was defined.
  void printViews(Operation *function, raw_ostream &out, AsmState &names) const;

protected:
  using LifetimeWalker::LifetimeWalker;

  /// The most users of a buffer that one question goes through.
  static constexpr unsigned maxSearched = 32;

  View getView(Value value) const { return views.lookup(value); }
  void setView(Value value, View view) { views[value] = view; }
  void define(Value value, View view);

  /// All of a new buffer.
  View makeView(Value origin, std::optional<Reason> whyReadOnly = std::nullopt);
  /// Some part of `buffer`, with no known relation to its other views.
  View makeView(Value origin, Buffer *buffer);

  /// A new read-only buffer that may be any of `buffers`.
  Buffer *merge(Value origin, ArrayRef<Buffer *> buffers);

  /// Appends the buffers that a reader of `buffer` must keep from being
  /// written: those that a live value could still write.
  static void collectBases(Buffer *buffer, SmallVectorImpl<Buffer *> &bases);

  static void hold(Buffer *buffer, Operation *holder);
  static void drop(Buffer *buffer);

  /// A live value of `buffer` for which `isIgnored` is false, or null.
  Value findLiveValue(Buffer *buffer, function_ref<bool(Value)> isIgnored);

  /// Adds the live values that can see `buffer`, and returns how many of its
  /// users they do not account for.
  unsigned collectLiveValues(Buffer *buffer, SetVector<Value> &values);

  Subsets subsets;

private:
  void retain(Value value) override;
  void release(Value value) override { drop(views.at(value).buffer); }

  std::deque<Buffer> buffers;
  DenseMap<Value, View> views;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_IN_PLACE_ALIASING_H
