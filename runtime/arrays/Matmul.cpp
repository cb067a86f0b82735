#include "Blas.h"
#include "Copy.h"

using namespace mlir::braid::runtime;

/// Integers wrap around, so one unsigned type serves both signs.
template <typename T, bool IsBoolean>
static T multiplyAdd(T sum, T a, T b) {
  using Promoted = decltype(T() + 0U);
  return IsBoolean ? sum | (a & b & 1) : sum + Promoted(a) * b;
}

/// Adds the product to `result`, with the inner loop along the rows of `rhs` if
/// they are contiguous, so that it vectorizes.
template <typename T, bool IsBoolean>
static void accumulate(const View &result, const View &lhs, const View &rhs) {
  constexpr int64_t bytes = sizeof(T);
  auto [inner, lhsStride] = lhs.dims[1];
  auto [columns, rhsStride] = rhs.dims[1];
  int64_t rhsStep = rhs.dims[0].stride, toStride = result.dims[1].stride;
  for (int64_t i = 0; i < result.dims[0].size; ++i) {
    char *to = result.data + i * result.dims[0].stride;
    const char *left = lhs.data + i * lhs.dims[0].stride, *right = rhs.data;
    if (toStride == bytes && rhsStride == bytes) {
      for (int64_t k = 0; k < inner; ++k) {
        T factor = load<T>(left + k * lhsStride);
        for (int64_t j = 0; j < columns; ++j)
          store(to + j * bytes, multiplyAdd<T, IsBoolean>(
                                    load<T>(to + j * bytes), factor,
                                    load<T>(right + k * rhsStep + j * bytes)));
      }
      continue;
    }
    for (int64_t j = 0; j < columns; ++j) {
      T sum = 0;
      for (int64_t k = 0; k < inner; ++k)
        sum = multiplyAdd<T, IsBoolean>(
            sum, load<T>(left + k * lhsStride),
            load<T>(right + k * rhsStep + j * rhsStride));
      store(to + j * toStride, sum);
    }
  }
}

static void multiply(const Call &call, View result, const View &first,
                     const View &second, BraidElementKind kind,
                     bool isTransposed) {
  // A vector is one row on the left, and one column on the right.
  View lhs = first.rank == 1 ? first.repeat(0, 1)
             : isTransposed  ? first.transpose()
                             : first;
  View rhs = second.rank == 1 ? second.repeat(1, 1) : second;
  if (lhs.dims[1].size != rhs.dims[0].size)
    call.fail("cannot multiply shapes " + formatShape(first) + " and " +
              formatShape(second) + ": the summed dimension has sizes " +
              std::to_string(lhs.dims[1].size) + " and " +
              std::to_string(rhs.dims[0].size));

  int vectorDim = first.rank == 1 ? 0 : second.rank == 1 ? 1 : -1;
  View product = lhs;
  product.dims[1] = rhs.dims[1];
  call.checkResult(result, vectorDim < 0 ? product : product.drop(vectorDim));
  if (result.countElements() == 0)
    return;
  if (vectorDim >= 0)
    result = result.repeat(vectorDim, 1);

  bool hasTerms = lhs.dims[1].size != 0;
  if (hasTerms && (kind == BraidReal || kind == BraidComplex))
    return multiplyWithBlas(call, result, lhs, rhs, kind == BraidComplex);
  copy(result, getZero(result.elementBytes).broadcast(result));
  if (!hasTerms)
    return;
  if (kind == BraidBoolean)
    return accumulate<uint8_t, true>(result, lhs, rhs);
  withUnsigned(result.elementBytes, [&](auto element) {
    accumulate<decltype(element), false>(result, lhs, rhs);
  });
}

void braidMatmul(const BraidArray *result, const BraidArray *lhs,
                 const BraidArray *rhs, BraidElementKind kind, const char *file,
                 int32_t line) {
  multiply({"braid.matmul", file, line}, View(*result), View(*lhs), View(*rhs),
           kind, /*isTransposed=*/false);
}

void braidMatmulTranspose(const BraidArray *result, const BraidArray *lhs,
                          const BraidArray *rhs, BraidElementKind kind,
                          const char *file, int32_t line) {
  multiply({"braid.matmul_transpose", file, line}, View(*result), View(*lhs),
           View(*rhs), kind, /*isTransposed=*/true);
}
