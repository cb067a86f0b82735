// Which part of a buffer a value sees, or an op touches.
//
// The subsets of one buffer form a tree. A child is a box of its parent, or the
// same elements in another shape, or some part that is not known. Equal boxes
// of one parent are one node.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SUBSETS_H
#define BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SUBSETS_H

#include "braid/transforms/bufferize/analysis/LinearIndex.h"

#include <deque>
#include <unordered_map>

namespace mlir::braid::bufferize {

/// The indices that a box covers in one dimension.
struct Span {
  LinearIndex offset, size, stride;
  std::optional<int64_t> maxSize = std::nullopt;

  bool operator==(const Span &other) const {
    return offset == other.offset && size == other.size &&
           stride == other.stride;
  }
};
using Box = SmallVector<Span, 2>;

/// The box to which an op confines its reads or writes of `operand`, if any.
std::optional<Box> getAccessedBox(OpOperand &operand);

/// Whether an op that writes a box writes all of it.
bool writesWholeBox(Operation *op);

/// Whether two boxes of one tensor are sure to have no element in common.
bool areDisjoint(const Box &a, const Box &b);

struct Subset {
  enum Kind { Whole, Slice, Reshape, Unknown };
  Kind kind;
  /// Null for the whole. A reshape's parent is never a reshape.
  const Subset *parent = nullptr;
  unsigned depth = 0;
  /// Of a slice.
  Box box = {};
  /// The sizes, as far as they are known.
  SmallVector<std::optional<LinearIndex>, 2> shape = {};
  /// A reshape that the layout may not allow, which is then made of a copy.
  bool mayBeCopy = false;

  /// The subset with the same elements that is no reshape.
  const Subset *getBase() const { return kind == Reshape ? parent : this; }
  void print(raw_ostream &out, AsmState &names) const;
};

/// These are false where the answer is not known.
bool contains(const Subset *outer, const Subset *inner);
bool areDisjoint(const Subset *a, const Subset *b);
/// Whether both are the same memory in the same order, whatever their shapes.
bool areSameMemory(const Subset *a, const Subset *b);

/// Makes and owns subsets.
class Subsets {
public:
  /// The root of a new tree.
  const Subset *getWhole(Type type);

  /// What the owner of `operand` touches of it, given that it is `subset`.
  const Subset *getAccessed(const Subset *subset, OpOperand &operand);

  /// What `result` sees, given that it is a view of `operand`, which is
  /// `subset`.
  const Subset *getViewed(const Subset *subset, OpOperand &operand,
                          Value result);

private:
  const Subset *add(Subset subset);
  const Subset *unique(Subset subset);
  const Subset *getReshaped(const Subset *subset, Subset reshaped);

  std::deque<Subset> subsets;
  std::unordered_multimap<size_t, const Subset *> byHash;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_ANALYSIS_SUBSETS_H
