#include "Copy.h"

#include <cstdlib>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

using Loop = Rows<2>::Loop;

/// Below this, setting up a row costs more than copying it.
static constexpr int64_t shortRow = 8;

/// Runs `inner` in pieces, each for all of `outer`, so that the cache lines
/// that one step of `outer` touches are still there for the next.
template <typename T>
static void copyInStrips(char *to, const char *from, Loop outer, Loop inner) {
  constexpr int64_t width = 128;
  auto [toStep, fromStep] = outer.strides;
  auto [toStride, fromStride] = inner.strides;
  for (int64_t start = 0; start < inner.size; start += width) {
    int64_t end = std::min(start + width, inner.size);
    for (int64_t i = 0; i < outer.size; ++i)
      copyRow<T>(to + i * toStep + start * toStride, toStride,
                 from + i * fromStep + start * fromStride, fromStride,
                 end - start);
  }
}

/// For `to` contiguous along `inner` and `from` along `outer`. Small squares
/// turn in registers, so that each access moves several elements.
template <typename T>
static void transpose(char *to, const char *from, Loop outer, Loop inner) {
  constexpr int64_t bytes = sizeof(T), side = bytes < 8 ? 4 : 2, width = 512;
  int64_t toStep = outer.strides[0], fromStep = inner.strides[1];
  int64_t rows = outer.size / side * side, columns = inner.size / side * side;
  for (int64_t start = 0; start < columns; start += width)
    for (int64_t i = 0; i < rows; i += side)
      for (int64_t j = start; j < std::min(start + width, columns); j += side) {
        T square[side][side];
        for (int64_t a = 0; a < side; ++a)
          for (int64_t b = 0; b < side; ++b)
            square[b][a] = load<T>(from + (j + a) * fromStep + (i + b) * bytes);
        for (int64_t b = 0; b < side; ++b)
          std::memcpy(to + (i + b) * toStep + j * bytes, square[b],
                      side * bytes);
      }
  copyInStrips<T>(to + rows * toStep, from + rows * bytes,
                  {outer.size - rows, outer.strides}, inner);
  copyInStrips<T>(to + columns * bytes, from + columns * fromStep,
                  {inner.size - columns, inner.strides}, {rows, outer.strides});
}

template <typename T>
static void copyPlane(char *to, const char *from, Loop outer, Loop row) {
  if (row.size < shortRow && outer.size > row.size)
    return copyInStrips<T>(to, from, row, outer);
  auto isCrossed = [&](int view) {
    return outer.strides[view] != 0 &&
           std::abs(outer.strides[view]) < std::abs(row.strides[view]);
  };
  if (isCrossed(0) || isCrossed(1)) {
    if (isCrossed(0))
      std::swap(outer, row);
    if (row.strides[0] == sizeof(T) && outer.strides[1] == sizeof(T))
      return transpose<T>(to, from, outer, row);
    return copyInStrips<T>(to, from, outer, row);
  }
  for (int64_t i = 0; i < outer.size; ++i)
    copyRow<T>(to + i * outer.strides[0], row.strides[0],
               from + i * outer.strides[1], row.strides[1], row.size);
}

void runtime::copy(const View &to, const View &from) {
  if (to.countElements() == 0)
    return;
  Rows<2> planes(to, from);
  Loop outer = planes.takeInnermostLoop();
  withUnsigned(to.elementBytes, [&](auto element) {
    do
      copyPlane<decltype(element)>(planes.starts[0], planes.starts[1], outer,
                                   planes.row);
    while (planes.next());
  });
}

View runtime::getZero(int64_t elementBytes) {
  static __uint128_t zero = 0;
  return {&zero, elementBytes};
}
