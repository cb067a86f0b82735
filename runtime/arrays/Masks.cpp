// pack and unpack. Their loops do not branch on the mask, which is often
// random.

#include "Call.h"
#include "Copy.h"

using namespace mlir::braid::runtime;

static int64_t countTrue(const char *mask, int64_t stride, int64_t size) {
  int64_t count = 0, i = 0;
  // A sum that fits a byte vectorizes at full width.
  constexpr int64_t block = 128;
  for (; stride == 1 && i + block <= size; i += block) {
    uint8_t sum = 0;
    for (int64_t j = 0; j < block; ++j)
      sum += mask[i + j] & 1;
    count += sum;
  }
  for (; i < size; ++i)
    count += mask[i * stride] & 1;
  return count;
}

static int64_t countTrue(const View &mask) {
  if (mask.countElements() == 0)
    return 0;
  int64_t count = 0;
  Rows<1> rows(mask);
  do
    count += countTrue(rows.starts[0], rows.row.strides[0], rows.row.size);
  while (rows.next());
  return count;
}

/// Writes every element to the next free place, and moves on if it is selected.
/// It stops after the last selected one, so it never writes past the result.
template <typename T>
static void compress(const View &result, const View &array, const View &mask,
                     int64_t count) {
  char *to = result.data;
  int64_t toStride = result.dims[0].stride, written = 0;
  Rows<2> rows(array, mask);
  do {
    auto [from, selected] = rows.starts;
    auto [fromStride, maskStride] = rows.row.strides;
    for (int64_t i = 0, size = rows.row.size; i < size && written < count;
         ++i) {
      int64_t step = selected[i * maskStride] & 1;
      store(to + written * toStride, load<T>(from + i * fromStride));
      written += step;
    }
  } while (written < count && rows.next());
}

/// Fills the first `count` elements of `result`.
static void select(const View &result, const View &array, const View &mask,
                   int64_t count) {
  if (count == 0)
    return;
  if (count == array.countElements() && result.isContiguous())
    return copy(result.reshape(array), array);
  withUnsigned(array.elementBytes, [&](auto element) {
    compress<decltype(element)>(result, array, mask, count);
  });
}

static View checkMask(const Call &call, const View &mask, const View &array) {
  call.checkScalarOrShape("the mask", mask, array, "an array", array);
  return mask.broadcast(array);
}

static void checkVector(const Call &call, const View &vector, const View &mask,
                        int64_t count) {
  if (vector.dims[0].size < count)
    call.fail("the vector has shape " + formatShape(vector) +
              ", but the mask of shape " + formatShape(mask) + " selects " +
              std::to_string(count) + " elements");
}

static View getVectorShape(int64_t size, int64_t elementBytes) {
  return getZero(elementBytes).repeat(0, size);
}

void braidPack(const BraidArray *result, const BraidArray *array,
               const BraidArray *mask, const BraidArray *vector,
               const char *file, int32_t line) {
  Call call{"braid.pack", file, line};
  View to(*result), from(*array), selected = checkMask(call, View(*mask), from);
  int64_t count = countTrue(selected);
  View rest = vector ? View(*vector) : getVectorShape(count, to.elementBytes);
  checkVector(call, rest, selected, count);
  call.checkResult(to, rest);
  select(to, from, selected, count);
  if (int64_t left = rest.dims[0].size - count)
    copy(to.slice(0, count, left), rest.slice(0, count, left));
}

void braidPackAllocate(BraidArray *result, const BraidArray *array,
                       const BraidArray *mask, const char *file, int32_t line) {
  Call call{"braid.pack", file, line};
  View from(*array), selected = checkMask(call, View(*mask), from);
  int64_t count = countTrue(selected);
  *result = {call.allocate(getVectorShape(count, from.elementBytes)),
             from.elementBytes,
             /*rank=*/1,
             /*sizes=*/{count},
             /*strides=*/{1}};
  select(View(*result), from, selected, count);
}

template <typename T>
static void expand(const View &result, const View &vector, const View &mask,
                   const View &field) {
  const char *next = vector.data;
  int64_t step = vector.dims[0].stride;
  Rows<3> rows(result, mask, field);
  do {
    auto [to, selected, other] = rows.starts;
    auto [toStride, maskStride, otherStride] = rows.row.strides;
    for (int64_t i = 0, size = rows.row.size; i < size; ++i) {
      bool isSelected = selected[i * maskStride] & 1;
      const char *sources[] = {other + i * otherStride, next};
      store(to + i * toStride, load<T>(sources[isSelected]));
      next += isSelected * step;
    }
  } while (rows.next());
}

void braidUnpack(const BraidArray *result, const BraidArray *vector,
                 const BraidArray *mask, const BraidArray *field,
                 const char *file, int32_t line) {
  Call call{"braid.unpack", file, line};
  View to(*result), from(*vector), selected(*mask), other(*field);
  call.checkScalarOrShape("the field", other, selected, "a mask", selected);
  int64_t count = countTrue(selected);
  checkVector(call, from, selected, count);
  call.checkResult(to, selected);
  other = other.broadcast(selected);
  if (count == 0)
    return copy(to, other);
  withUnsigned(to.elementBytes, [&](auto element) {
    expand<decltype(element)>(to, from, selected, other);
  });
}
