#ifndef BRAID_RUNTIME_ARRAYS_VIEW_H
#define BRAID_RUNTIME_ARRAYS_VIEW_H

#include "braid/runtime/arrays/Arrays.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace mlir::braid::runtime {

/// Repeating an array takes one more dimension than the array has.
inline constexpr int maxViewRank = BraidMaxRank + 1;

/// A way to look at an array's memory. Each intrinsic that only moves elements
/// is a few copies between views.
struct View {
  struct Dim {
    int64_t size;
    /// In bytes.
    int64_t stride;
  };

  View(void *data, int64_t elementBytes)
      : data(static_cast<char *>(data)), elementBytes(elementBytes) {}

  explicit View(const BraidArray &array)
      : View(array.data, array.elementBytes) {
    for (; rank < array.rank; ++rank)
      dims[rank] = {array.sizes[rank], array.strides[rank] * elementBytes};
  }

  View(const View &other) { *this = other; }

  /// Most of `dims` is unused, and copying it would dominate on small arrays.
  View &operator=(const View &other) {
    data = other.data;
    elementBytes = other.elementBytes;
    for (rank = 0; rank < other.rank; ++rank)
      dims[rank] = other.dims[rank];
    return *this;
  }

  /// Unsigned, since the other sizes of an empty array may be of any size.
  int64_t countElements() const {
    uint64_t count = 1;
    for (int dim = 0; dim < rank; ++dim)
      count *= dims[dim].size;
    return count;
  }

  bool hasShapeOf(const View &other) const {
    return std::equal(dims, dims + rank, other.dims, other.dims + other.rank,
                      [](Dim a, Dim b) { return a.size == b.size; });
  }

  /// Whether the elements lie side by side in row-major order.
  bool isContiguous() const {
    int64_t expected = elementBytes;
    for (int dim = rank; dim--; expected *= dims[dim].size)
      if (dims[dim].size != 1 && dims[dim].stride != expected)
        return false;
    return true;
  }

  View slice(int dim, int64_t start, int64_t size) const {
    View view = *this;
    view.data += start * dims[dim].stride;
    view.dims[dim].size = size;
    return view;
  }

  /// Adds a dimension along which nothing changes.
  View repeat(int dim, int64_t size) const {
    View view = *this;
    for (int next = view.rank++; next > dim; --next)
      view.dims[next] = dims[next - 1];
    view.dims[dim] = {size, 0};
    return view;
  }

  /// Keeps index zero of `dim`.
  View drop(int dim) const {
    View view = *this;
    for (--view.rank; dim < view.rank; ++dim)
      view.dims[dim] = dims[dim + 1];
    return view;
  }

  View transpose() const {
    View view = *this;
    std::swap(view.dims[0], view.dims[1]);
    return view;
  }

  /// Gives a scalar the shape of `model`, and leaves an array as it is.
  View broadcast(const View &model) const {
    View view = *this;
    for (; view.rank < model.rank; ++view.rank)
      view.dims[view.rank] = {model.dims[view.rank].size, 0};
    return view;
  }

  /// The memory from `data` on as a contiguous array of the shape of `model`.
  View reshape(const View &model) const {
    View view(data, elementBytes);
    view.rank = model.rank;
    int64_t stride = elementBytes;
    for (int dim = model.rank; dim--; stride *= model.dims[dim].size)
      view.dims[dim] = {model.dims[dim].size, stride};
    return view;
  }

  char *data;
  int64_t elementBytes;
  int rank = 0;
  Dim dims[maxViewRank];
};

/// Walks `N` views of one shape, which is not empty, in row-major order. It
/// merges what dimensions it can, so a contiguous array is a single row.
template <int N>
class Rows {
public:
  struct Loop {
    int64_t size = 1;
    std::array<int64_t, N> strides = {};
  };

  template <typename... Views>
  explicit Rows(const View &first, const Views &...others)
      : starts{first.data, others.data...} {
    for (int dim = first.rank; dim--;)
      addOuterLoop(first.dims[dim].size,
                   {first.dims[dim].stride, others.dims[dim].stride...});
  }

  /// Takes the loop around the row out of the walk, for the caller to run.
  Loop takeInnermostLoop() {
    if (firstLoop == numLoops)
      return {};
    const Counter &counter = counters[firstLoop++];
    return {counter.size, counter.strides};
  }

  /// Moves `starts` to the next row. Returns false after the last.
  bool next() {
    for (int loop = firstLoop; loop < numLoops; ++loop) {
      Counter &counter = counters[loop];
      bool wraps = ++counter.index == counter.size;
      for (int view = 0; view < N; ++view)
        starts[view] += counter.strides[view] * (wraps ? 1 - counter.size : 1);
      if (!wraps)
        return true;
      counter.index = 0;
    }
    return false;
  }

  std::array<char *, N> starts;
  Loop row;

private:
  struct Counter {
    int64_t size;
    std::array<int64_t, N> strides;
    int64_t index;
  };

  template <typename Inner>
  static bool merge(Inner &inner, int64_t size,
                    const std::array<int64_t, N> &strides) {
    for (int view = 0; view < N; ++view)
      if (strides[view] != inner.strides[view] * inner.size)
        return false;
    inner.size *= size;
    return true;
  }

  void addOuterLoop(int64_t size, const std::array<int64_t, N> &strides) {
    if (size == 1)
      return;
    if (row.size == 1)
      row = {size, strides};
    else if (!(numLoops ? merge(counters[numLoops - 1], size, strides)
                        : merge(row, size, strides)))
      counters[numLoops++] = {size, strides, 0};
  }

  /// From the inside out.
  Counter counters[maxViewRank];
  int firstLoop = 0, numLoops = 0;
};

template <typename T>
T load(const char *address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <typename T>
void store(char *address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

/// Calls `function` with a value of an unsigned type that is `bytes` long.
template <typename Function>
auto withUnsigned(int64_t bytes, Function function) {
  switch (bytes) {
  case 1:
    return function(uint8_t());
  case 2:
    return function(uint16_t());
  case 4:
    return function(uint32_t());
  case 8:
    return function(uint64_t());
  default:
    return function(__uint128_t());
  }
}

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ARRAYS_VIEW_H
