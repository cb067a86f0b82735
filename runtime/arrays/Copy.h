#ifndef BRAID_RUNTIME_ARRAYS_COPY_H
#define BRAID_RUNTIME_ARRAYS_COPY_H

#include "View.h"

namespace mlir::braid::runtime {

/// Copies between views of one shape, in whatever order suits the cache.
void copy(const View &to, const View &from);

/// A scalar whose bits are all zero.
View getZero(int64_t elementBytes);

/// Copies `count` elements of type `T`. The strides are in bytes.
template <typename T>
void copyRow(char *to, int64_t toStride, const char *from, int64_t fromStride,
             int64_t count) {
  constexpr int64_t bytes = sizeof(T);
  if (toStride == bytes && fromStride == bytes) {
    std::memcpy(to, from, count * bytes);
  } else if (toStride == bytes && fromStride == 0 && count > 0) {
    T value = load<T>(from);
    for (int64_t i = 0; i < count; ++i)
      store(to + i * bytes, value);
  } else {
    for (int64_t i = 0; i < count; ++i)
      store(to + i * toStride, load<T>(from + i * fromStride));
  }
}

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_ARRAYS_COPY_H
