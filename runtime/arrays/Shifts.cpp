#include "Call.h"
#include "Copy.h"

using namespace mlir::braid::runtime;

static int64_t loadShift(const char *address, int64_t bytes) {
  switch (bytes) {
  case 1:
    return load<int8_t>(address);
  case 2:
    return load<int16_t>(address);
  case 4:
    return load<int32_t>(address);
  default:
    return load<int64_t>(address);
  }
}

namespace {

/// What a shift does to a line of `size` elements: `kept` of them move from
/// `from` to `to`. The others wrap from `lost` to `gap`, or are replaced there.
struct Move {
  Move(int64_t amount, int64_t size, bool isCircular) {
    if (isCircular) {
      if (amount <= -size || amount >= size)
        amount %= size;
      // Go the shorter way round.
      if (amount > size / 2)
        amount -= size;
      else if (amount < -(size / 2))
        amount += size;
    }
    amount = std::clamp(amount, -size, size);
    from = std::max<int64_t>(amount, 0);
    to = std::max<int64_t>(-amount, 0);
    kept = size - from - to;
    gap = amount > 0 ? kept : 0;
    lost = amount > 0 ? 0 : kept;
  }

  int64_t from, to, kept, gap, lost;
};

struct Shift {
  void runUniform() const;
  template <typename T, bool IsCircular>
  void runByLine() const;

  View result, array;
  /// These have the shape of the array without `dim`.
  View amounts, boundary;
  int dim;
  bool isCircular;
};

} // namespace

void Shift::runUniform() const {
  int64_t size = array.dims[dim].size;
  Move move(loadShift(amounts.data, amounts.elementBytes), size, isCircular);
  int64_t gapSize = size - move.kept;
  if (gapSize <= move.kept / 4 && result.isContiguous() &&
      array.isContiguous()) {
    // One block moves every line. What spills into the gaps is overwritten.
    int64_t step = array.dims[dim].stride;
    std::memcpy(result.data + move.to * step, array.data + move.from * step,
                array.countElements() * array.elementBytes - gapSize * step);
  } else {
    copy(result.slice(dim, move.to, move.kept),
         array.slice(dim, move.from, move.kept));
  }
  copy(result.slice(dim, move.gap, gapSize),
       isCircular ? array.slice(dim, move.lost, gapSize)
                  : boundary.repeat(dim, gapSize));
}

template <typename T, bool IsCircular>
void Shift::runByLine() const {
  auto [size, fromStride] = array.dims[dim];
  int64_t toStride = result.dims[dim].stride;

  // Lines that run across the rows of memory advance together, in batches.
  struct Line {
    char *to;
    const char *from, *boundary;
    int64_t amount;
  };
  constexpr int batchSize = 32, cacheLineBytes = 64, stepsAhead = 8;
  Rows<4> lines(result.drop(dim), array.drop(dim), amounts, boundary);
  Line batch[batchSize];
  int numLines = 0;
  auto flush = [&, size = size, fromStride = fromStride] {
    int64_t toNextBatch = batchSize * lines.row.strides[1];
    for (int64_t i = 0; i < size; ++i) {
      // Each step is on another page, where the processor does not prefetch.
      for (int k = 0; k < numLines; k += cacheLineBytes / sizeof(T)) {
        __builtin_prefetch(batch[k].from + i * fromStride + toNextBatch,
                           /*rw=*/0, /*locality=*/2);
        __builtin_prefetch(batch[k].to + (i + stepsAhead) * toStride, /*rw=*/1);
      }
      for (const Line *line = batch; line != batch + numLines; ++line) {
        int64_t index = i + line->amount;
        if (IsCircular)
          index -= index >= size ? size : 0;
        bool isInside = IsCircular || (index >= 0 && index < size);
        store(line->to + i * toStride,
              load<T>(isInside ? line->from + index * fromStride
                               : line->boundary));
      }
    }
    numLines = 0;
  };

  do {
    for (int64_t i = 0; i < lines.row.size; ++i) {
      auto at = [&](int view) {
        return lines.starts[view] + i * lines.row.strides[view];
      };
      Move move(loadShift(at(2), amounts.elementBytes), size, IsCircular);
      if (toStride == sizeof(T)) {
        copyRow<T>(at(0) + move.to * toStride, toStride,
                   at(1) + move.from * fromStride, fromStride, move.kept);
        copyRow<T>(at(0) + move.gap * toStride, toStride,
                   IsCircular ? at(1) + move.lost * fromStride : at(3),
                   IsCircular ? fromStride : 0, size - move.kept);
        continue;
      }
      int64_t amount = move.from - move.to;
      batch[numLines++] = {at(0), at(1), at(3),
                           IsCircular && amount < 0 ? amount + size : amount};
      if (numLines == batchSize)
        flush();
    }
  } while (lines.next());
  flush();
}

static void runShift(const Call &call, const View &result, const View &array,
                     const View &amounts, const View &boundary, int dim,
                     bool isCircular) {
  View lines = array.drop(dim);
  call.checkScalarOrShape("the shift", amounts, lines, "an array", array);
  call.checkScalarOrShape("the boundary", boundary, lines, "an array", array);
  call.checkResult(result, array);
  if (array.countElements() == 0)
    return;

  Shift shift{
      result, array,     amounts.broadcast(lines), boundary.broadcast(lines),
      dim,    isCircular};
  if (amounts.rank == 0)
    return shift.runUniform();
  withUnsigned(array.elementBytes, [&](auto element) {
    if (isCircular)
      shift.runByLine<decltype(element), true>();
    else
      shift.runByLine<decltype(element), false>();
  });
}

void braidCShift(const BraidArray *result, const BraidArray *array,
                 const BraidArray *shift, int64_t dim, const char *file,
                 int32_t line) {
  runShift({"braid.cshift", file, line}, View(*result), View(*array),
           View(*shift), getZero(array->elementBytes), dim,
           /*isCircular=*/true);
}

void braidEOShift(const BraidArray *result, const BraidArray *array,
                  const BraidArray *shift, const BraidArray *boundary,
                  int64_t dim, const char *file, int32_t line) {
  runShift({"braid.eoshift", file, line}, View(*result), View(*array),
           View(*shift),
           boundary ? View(*boundary) : getZero(array->elementBytes), dim,
           /*isCircular=*/false);
}
