#ifndef BRAID_TRANSFORMS_KERNELS_KERNEL_H
#define BRAID_TRANSFORMS_KERNELS_KERNEL_H

#include "braid/transforms/kernels/Linear.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::kernels {

/// Where a kernel reads or writes an element of a tensor or a memref.
struct Access {
  Value source;
  /// Empty for an index that is not linear in the loops.
  SmallVector<std::optional<Linear>, 2> indices;
  /// The indices of a load in the body.
  SmallVector<Value, 4> operands;
};

/// A `linalg` op whose body can be computed for many iterations at once: it has
/// arithmetic on scalars, loads and `scf.if`, and nothing else.
class Kernel {
public:
  static std::optional<Kernel> analyze(linalg::LinalgOp op);

  /// The loops along which `value` may change. If computing it may trap, those
  /// of the conditions around it count too.
  LoopSet getLoops(Value value) const { return loops.lookup(value); }
  LoopSet getAllLoops() const { return only(getNumLoops()) - 1; }
  int64_t getNumLoops() const { return static_cast<int64_t>(extents.size()); }
  SmallVector<int64_t> getLoopsIn(LoopSet set) const;

  /// The op that adds a term to the accumulator of an output, if each output
  /// has one and the order of the terms does not matter.
  SmallVector<Operation *> getCombiners(bool fastMath) const;

  /// The loads that change along `vectorLoop` and along a reduction, and that
  /// no condition guards. A tile's worth of each is a panel.
  SmallVector<Value> getPanelLoads(int64_t vectorLoop) const;

  mutable linalg::LinalgOp op;
  SmallVector<int64_t> extents;
  /// The loops that no output is indexed by.
  LoopSet reductions = 0;
  /// By the block argument or the result that is loaded.
  llvm::MapVector<Value, Access> loads;
  SmallVector<Access, 1> stores;
  /// For each output; null if the body does not read it.
  SmallVector<Value> accumulators;

private:
  bool addOperands();
  bool addBlock(Block &block, LoopSet guard);

  DenseMap<Value, LoopSet> loops;
};

TypedAttr getIdentity(Operation *combiner);

/// Applies `combiner` to other terms. It drops the op's flags, since a sum that
/// cannot overflow in one order may in another.
Value reassociate(OpBuilder &builder, Operation *combiner, Value lhs,
                  Value rhs);

/// Whether `op` is an integer division that some dividend or divisor stops.
bool mayTrap(Operation *op);

/// Whether fast math computes `op` by a polynomial, and not in the C library.
bool hasApproximation(Operation *op);

/// The type of a complex number's parts, and any other type itself.
Type getPartType(Type type);

inline int32_t countParts(Type type) { return isa<ComplexType>(type) ? 2 : 1; }

/// Up to this many scalars apart, lanes are loaded at once and then shuffled.
constexpr int64_t maxShuffledStride = 8;

} // namespace mlir::braid::kernels

#endif // BRAID_TRANSFORMS_KERNELS_KERNEL_H
