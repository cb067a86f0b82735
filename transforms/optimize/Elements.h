// How one element of a tensor follows from the elements of others.

#ifndef BRAID_TRANSFORMS_OPTIMIZE_ELEMENTS_H
#define BRAID_TRANSFORMS_OPTIMIZE_ELEMENTS_H

#include "braid/transforms/kernels/Linear.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::braid::optimize {
using kernels::Indices;
using kernels::Linear;

/// A slice or a reshape whose result lies in the buffer of its first operand.
bool isTensorView(Operation *op);

/// Whether `init` is a destination of which `op` reads and leaves nothing.
bool isOverwritten(linalg::LinalgOp op, OpOperand &init);

/// Copies the discardable ones, less the indexing maps that a named op caches.
void copyAttributes(linalg::LinalgOp root, Operation *replacement);

/// The ops of `function` that may change a tensor behind its back, with the
/// loops around them: a `to_tensor` that is `writable` lives in its memref.
DenseSet<Operation *> findHiddenUpdates(Operation *function);

/// Whether the body of `op`, which is on tensors, can move to another op.
bool hasMovableBody(linalg::LinalgOp op);

/// Whether each element of the one result of `op` can be computed by itself:
/// `op` is a static view or pad, or has a movable body and at most a short
/// reduction.
bool isComputableByElement(Operation *op);

/// The iterations of `op` that write the element at `indices`, in order.
SmallVector<Indices, 1> getIterations(linalg::LinalgOp op,
                                      ArrayRef<Linear> indices);

/// Where a view or a pad takes the element at `indices` from, if that is linear
/// in loops of these `extents`.
std::optional<Indices> getSourceIndices(Operation *op, ArrayRef<Linear> indices,
                                        ArrayRef<int64_t> extents);

/// Where a `tensor.extract` in the body of `op` reads in iteration `loops`.
std::optional<Indices> getExtractedIndices(tensor::ExtractOp extract,
                                           linalg::LinalgOp op,
                                           ArrayRef<Linear> loops);

/// Emits the scalar ops that compute elements, each at most once. Indices are
/// in terms of the loops of the `linalg` op that `builder` is in, if any.
class ElementBuilder {
public:
  ElementBuilder(OpBuilder &builder, ArrayRef<int64_t> extents)
      : builder(builder), extents(extents) {}
  virtual ~ElementBuilder() = default;

  /// `isWhole` says that a loop that is one of the indices has the extent of
  /// that dimension, as it has for the operands of a `linalg` op.
  Value get(Value tensor, const Indices &indices, bool isWhole);

  /// Copies the body of `op` at iteration `loops`, and returns what it yields.
  /// `mapping` has the block arguments that it uses.
  SmallVector<Value> copyBody(linalg::LinalgOp op, const Indices &loops,
                              IRMapping &mapping);

protected:
  /// Whether to compute the result of `op`, and not to read it.
  virtual bool shouldCompute(Operation *op) = 0;
  virtual Value read(Value tensor, const Indices &indices, bool isWhole);

  OpBuilder &builder;
  SmallVector<int64_t> extents;

private:
  Value getIndex(Location loc, const Linear &index);
  Value compute(Operation *op, const Indices &indices, bool isWhole);
  Value computePadded(tensor::PadOp pad, const Indices &source);
  SmallVector<Value> copyBlock(Block &block, linalg::LinalgOp op,
                               const Indices &loops, IRMapping &mapping);

  DenseMap<Value, SmallVector<std::pair<Indices, Value>, 1>> known;
};

} // namespace mlir::braid::optimize

#endif // BRAID_TRANSFORMS_OPTIMIZE_ELEMENTS_H
