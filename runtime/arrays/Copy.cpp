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

template <typename T>
static void copyPlane(char *to, const char *from, Loop outer, Loop row) {
  if (row.size < shortRow && outer.size > row.size)
    return copyInStrips<T>(to, from, row, outer);
  auto isCrossed = [&](int view) {
    return outer.strides[view] != 0 &&
           std::abs(outer.strides[view]) < std::abs(row.strides[view]);
  };
  if (isCrossed(0))
    return copyInStrips<T>(to, from, row, outer);
  if (isCrossed(1))
    return copyInStrips<T>(to, from, outer, row);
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
