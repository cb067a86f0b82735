// Decides where each allocation comes from and where it goes.
//
// A handle is the right to reuse or free one allocation. It is separate from
// the memrefs that view the allocation, and at each point of the program it is
// in exactly one place: with a group of live values, or in a pool of spares.
// Outside loops a spare is freed at once. Inside them it serves the next
// allocation, and control flow carries handles beside its values.

#ifndef BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLAN_H
#define BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLAN_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

#include <variant>

namespace mlir::braid::bufferize {

using HandleId = unsigned;
constexpr HandleId noHandle = ~0U;

struct Handle {
  MemRefType type;
  /// How many regions deep it is defined. Zero for one that the caller lends.
  unsigned depth;
  /// A value of the IR that is the whole allocation, if it began as one.
  Value adopted;
  /// The first handle of the allocation that this one probably is.
  HandleId ancestor;
  /// Another handle that it turned out to be, or itself.
  HandleId same;
};

/// Each step happens just before an op.
namespace step {
struct Allocate {
  HandleId handle;
};
struct Free {
  HandleId handle;
};
/// The op, an allocation, uses `spare`. `result` differs if that may be too
/// small.
struct Reuse {
  HandleId spare, result;
  /// An input of the op that writes the allocation, which may lie in `spare`.
  Value input = nullptr;
};
/// The op, an allocation, is `input`, which the op that writes it reads last.
struct Overwrite {
  Value input;
};
/// Exchanges two handles if `view` lies in the second.
struct Sort {
  Value view;
  HandleId first, second, newFirst, newSecond;
};
/// The op, a `give`, hands over `handle`, or a copy if there is none.
struct Give {
  HandleId handle;
  /// The operand may lie elsewhere, which only a test at run time can tell.
  bool isUnsure;
};
/// The op, a call, passes and gets back handles beyond its own values.
struct Call {
  SmallVector<HandleId> operands, results;
};
/// Awaits the result of a task's carry.
struct Collect {
  unsigned carry;
};
} // namespace step

struct Step {
  Operation *op;
  std::variant<step::Allocate, step::Free, step::Reuse, step::Sort, step::Give,
               step::Overwrite, step::Call, step::Collect>
      action;
};

/// A handle that passes through control flow, or out of a task or a function.
struct Carry {
  Operation *op;
  /// Into the carried values of a loop, or else into the results.
  bool isHead;
  /// One for each edge.
  SmallVector<HandleId, 2> inputs;
  HandleId argument = noHandle, result = noHandle;
  /// A value that passes the same way and is the whole allocation, so that the
  /// handle needs no place of its own.
  std::optional<unsigned> valueSlot = std::nullopt;
  /// All edges bring one handle, which is known outside the op.
  bool isConstant = false;
};

/// What the callers of an internal function have to do.
struct Convention {
  SmallVector<MemRefType> parameters;

  /// A handle that comes back: a parameter, a result, or else an added result.
  struct Output {
    MemRefType type;
    std::optional<unsigned> parameter, valueSlot;
  };
  SmallVector<Output> outputs;

  /// Results that share outputs, and the arguments that they may view. The
  /// outputs of no part are spare.
  struct Part {
    SmallVector<unsigned, 1> results, outputs, arguments;
    bool mayBorrow;
  };
  SmallVector<Part> parts;
};
using Conventions = DenseMap<Operation *, Convention>;

struct StoragePlan {
  SmallVector<Handle, 0> handles;
  SmallVector<Step, 0> steps;
  SmallVector<Carry, 0> carries;
  SmallVector<HandleId> parameters;

  HandleId resolve(HandleId id) const {
    while (handles[id].same != id)
      id = handles[id].same;
    return id;
  }

  void print(raw_ostream &out, AsmState &names) const;
};

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_STORAGE_PLAN_H
