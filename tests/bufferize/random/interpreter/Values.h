#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_VALUES_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_VALUES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <limits>

namespace mlir::braid::test {

/// One element. The bits of integers and floats alike are sign-extended from
/// their width, so a bitcast changes nothing. An `i1` is 0 or 1.
struct Cell {
  int64_t bits = 0;
  bool defined = false;

  static Cell of(int64_t bits) { return {bits, true}; }
};

/// What arithmetic needs to know of an element type.
struct Format {
  unsigned width = 64;
  bool isFloat = false;

  Cell encode(uint64_t bits) const {
    return Cell::of(width == 1 ? bits & 1 : llvm::SignExtend64(bits, width));
  }
  Cell encode(int64_t bits) const { return encode(uint64_t(bits)); }
  Cell encode(bool bit) const { return Cell::of(bit); }
  Cell encode(double value) const {
    // No op promises the sign or payload of a NaN.
    if (std::isnan(value))
      value = std::numeric_limits<double>::quiet_NaN();
    return Cell::of(width == 32 ? llvm::bit_cast<int32_t>(float(value))
                                : llvm::bit_cast<int64_t>(value));
  }
  template <typename T>
  Cell encode(std::optional<T> value) const {
    return value ? encode(*value) : Cell();
  }
};

/// A defined element, read as signed, unsigned or floating.
struct Number {
  int64_t bits;
  unsigned width;

  int64_t s() const { return width == 1 ? -bits : bits; }
  uint64_t u() const { return bits & llvm::maskTrailingOnes<uint64_t>(width); }
  double f() const {
    return width == 32 ? llvm::bit_cast<float>(int32_t(bits))
                       : llvm::bit_cast<double>(bits);
  }
};

/// As `arith.maximumf`: a NaN wins, and -0 is less than +0.
inline double maximum(double a, double b) {
  if (std::isnan(a) || std::isnan(b))
    return a + b;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}
inline double minimum(double a, double b) { return -maximum(-a, -b); }

/// One run of a `memref.view`, which stands for a buffer of its own.
struct ByteView {
  /// For each of its cells, from `origin` on, whether it has written there.
  MutableArrayRef<bool> isWritten;
  int64_t origin;
};

struct Storage {
  enum Kind {
    /// A tensor or a vector.
    Immutable,
    Heap,
    /// The result of `to_buffer`, which the program may free but need not.
    Lent,
    Stack,
    Global,
    Freed,
    OutOfScope,
    Poison
  };

  MutableArrayRef<Cell> cells;
  Kind kind;
  bool isConstant = false;
  int64_t countedBytes = 0;
  /// For each cell, the `memref.view` through which it was last written.
  MutableArrayRef<const ByteView *> writers = {};
};

using Indices = SmallVector<int64_t, 6>;

/// A tensor, vector or memref. The first two cover their storage in row-major
/// order, except while an op works on a slice of one.
struct Array {
  Storage *storage = nullptr;
  ArrayRef<int64_t> sizes, strides;
  int64_t offset = 0;
  /// Under a `memref.view`, an element takes `span` cells of one byte, and the
  /// first starts at cell `origin`.
  int64_t origin = 0, span = 1;
  const ByteView *byteView = nullptr;
  /// The memref in which a tensor lives, and a tensor of the same shape that
  /// holds the address there of each element.
  const Array *home = nullptr, *homeAddresses = nullptr;

  size_t getRank() const { return sizes.size(); }
  bool isEmpty() const { return llvm::is_contained(sizes, 0); }
  bool isBuffer() const { return storage->kind != Storage::Immutable; }
  /// The elements of a tensor or vector.
  MutableArrayRef<Cell> getCells() const { return storage->cells; }
};

struct Task;

/// What an SSA value holds. With `task`, the cell tells which of its results.
struct Datum {
  Datum() = default;
  Datum(Cell cell, Task *task = nullptr) : cell(cell), task(task) {}
  Datum(const Array *array) : array(array) {}

  Cell cell;
  const Array *array = nullptr;
  Task *task = nullptr;
};
using Data = SmallVector<Datum, 4>;

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_INTERPRETER_VALUES_H
