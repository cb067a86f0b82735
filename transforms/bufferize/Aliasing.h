#ifndef BRAID_TRANSFORMS_BUFFERIZE_ALIASING_H
#define BRAID_TRANSFORMS_BUFFERIZE_ALIASING_H

#include "Lifetimes.h"
#include "Markers.h"

#include <deque>

namespace mlir::braid::bufferize {

/// Memory that tensors share, as far as writes must care.
struct Buffer {
  /// Why the buffer may not be written, or empty if it may.
  StringRef readOnlyReason;
  /// The value that it was made for, which covers all of it. May be null.
  Value origin;
  /// Its live values, and whatever else needs its contents.
  unsigned users = 0;
  /// It may really be any of these, or a part of them, and so uses them.
  SmallVector<Buffer *, 1> pins = {};
  /// The buffers that pin it. Some are unused by now.
  SmallVector<Buffer *, 0> sharers = {};
  /// Its values, the latest last, to name one in a remark. Some are dead.
  SmallVector<Value, 2> values = {};
  /// The last op that began to use it other than through a value.
  Operation *holder = nullptr;
  /// The program can see it other than through tensors.
  bool isExposed = false;

  bool isWritable() const { return readOnlyReason.empty(); }
};

/// Where a tensor lies.
struct View {
  Buffer *buffer = nullptr;
  /// Views with one origin cover the same elements in the same order. It
  /// dominates every value that has the view.
  Value origin;
  /// The innermost paired extraction that the view lies within.
  Operation *slice = nullptr;
  bool isUndefined = false;
};

/// Counts, at each point of a walk, who can still see each buffer.
class AliasTracker : public LifetimeWalker {
protected:
  using LifetimeWalker::LifetimeWalker;

  /// The most users of a buffer that one question goes through.
  static constexpr unsigned maxSearched = 32;

  View getView(Value value) const { return views.lookup(value); }
  void setView(Value value, View view) { views[value] = view; }
  void define(Value value, View view);
  View makeView(Value origin, StringRef readOnlyReason = {});

  /// A read-only view that may be of any of `buffers`.
  View share(Value origin, ArrayRef<Buffer *> buffers);

  /// A view of a slice of `whole` that counts its users apart from the rest,
  /// until `mergePart`.
  View splitPart(Value origin, const View &whole, bool isWritable);
  void mergePart(Buffer *part, Buffer *whole);

  /// Appends the buffers that a reader of `buffer` must keep from being
  /// written: those that a live value could still write.
  static void collectPins(Buffer *buffer, SmallVectorImpl<Buffer *> &pins);

  static void hold(Buffer *buffer, Operation *holder);
  static void drop(Buffer *buffer);

  /// From a paired extraction until its insertion, the rest of the tensor is in
  /// use, but the extracted part may be written.
  void openSlice(Operation *extraction);
  void closeSlice(Operation *extraction);
  unsigned countOpenSlices(const View &view) const;

  /// A live value of `buffer` for which `isIgnored` is false, or null.
  Value findLiveValue(Buffer *buffer, function_ref<bool(Value)> isIgnored);

  /// Adds the live values that can see `buffer`, and returns how many of its
  /// users they do not account for.
  unsigned collectLiveValues(Buffer *buffer, SetVector<Value> &values);

private:
  void retain(Value value) override;
  void release(Value value) override { drop(views.at(value).buffer); }

  std::deque<Buffer> buffers;
  DenseMap<Value, View> views;
  DenseMap<Operation *, Buffer *> openSlices;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ALIASING_H
