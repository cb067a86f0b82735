#include "Blas.h"

#include "Copy.h"

#include <cblas.h>
#include <cstdlib>
#include <dlfcn.h>
#include <limits>
#include <memory>

using namespace mlir::braid;
using namespace mlir::braid::runtime;

/// Loading OpenBLAS starts a thread and maps 128 MiB for each core, so it waits
/// for the first product.
static void *findFunction(const Call &call, const char *name) {
  void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  void *function = library ? dlsym(library, name) : nullptr;
  if (!function)
    call.fail(std::string("cannot load OpenBLAS: ") + dlerror());
  return function;
}

#define BLAS(name)                                                             \
  [&] {                                                                        \
    static void *function = findFunction(call, #name);                         \
    return reinterpret_cast<decltype(&(name))>(function);                      \
  }()

static constexpr int64_t maxBlasSize = std::numeric_limits<blasint>::max();

/// The distance in elements between rows, or zero if BLAS cannot take `matrix`
/// as row-major.
static int64_t getRowDistance(const View &matrix) {
  auto [rows, rowStride] = matrix.dims[0];
  auto [columns, columnStride] = matrix.dims[1];
  if (columns != 1 && columnStride != matrix.elementBytes)
    return 0;
  int64_t distance = rows == 1 ? columns : rowStride / matrix.elementBytes;
  return distance >= columns && distance <= maxBlasSize ? distance : 0;
}

namespace {

/// A matrix in a layout that BLAS takes: its own if possible, or else a copy's.
struct Matrix {
  Matrix(const Call &call, const View &original, bool isResult)
      : view(original), distance(getRowDistance(view)) {
    if (!distance && !isResult && (distance = getRowDistance(view.transpose())))
      order = CblasTrans;
    if (distance)
      return;
    scratch.reset(call.allocate(original));
    view = View(scratch.get(), original.elementBytes).reshape(original);
    distance = view.dims[1].size;
    if (!isResult)
      copy(view, original);
  }

  /// For a matrix of one column, the distance between its elements.
  int64_t getIncrement() const { return order == CblasTrans ? 1 : distance; }

  template <typename T>
  T *getData() const {
    return reinterpret_cast<T *>(view.data);
  }

  View view;
  int64_t distance;
  CBLAS_TRANSPOSE order = CblasNoTrans;
  std::unique_ptr<void, void (*)(void *)> scratch{nullptr, std::free};
};

} // namespace

/// BLAS takes a real factor by value and a complex one by address.
template <typename T, typename Gemm, typename Gemv, typename Factor>
static void multiply(Gemm gemm, Gemv gemv, Factor one, Factor zero,
                     const Matrix &c, const Matrix &a, const Matrix &b) {
  int64_t m = c.view.dims[0].size, n = c.view.dims[1].size,
          k = a.view.dims[1].size;
  if (n != 1)
    return gemm(CblasRowMajor, a.order, b.order, m, n, k, one, a.getData<T>(),
                a.distance, b.getData<T>(), b.distance, zero, c.getData<T>(),
                c.distance);
  // gemv scales what the result held, which may be a NaN.
  copy(c.view, getZero(c.view.elementBytes).broadcast(c.view));
  if (a.order == CblasTrans)
    std::swap(m, k);
  gemv(CblasRowMajor, a.order, m, k, one, a.getData<T>(), a.distance,
       b.getData<T>(), b.getIncrement(), one, c.getData<T>(), c.getIncrement());
}

void runtime::multiplyWithBlas(const Call &call, const View &result,
                               const View &lhs, const View &rhs,
                               bool isComplex) {
  // gemv wants a column.
  if (result.dims[0].size == 1 && result.dims[1].size != 1)
    return multiplyWithBlas(call, result.transpose(), rhs.transpose(),
                            lhs.transpose(), isComplex);
  if (std::max({lhs.dims[0].size, lhs.dims[1].size, rhs.dims[1].size}) >
      maxBlasSize)
    call.fail("matrices of shapes " + formatShape(lhs) + " and " +
              formatShape(rhs) + " exceed the 32-bit sizes of OpenBLAS");

  Matrix c(call, result, /*isResult=*/true), a(call, lhs, /*isResult=*/false),
      b(call, rhs, /*isResult=*/false);
  static constexpr float floats[] = {1, 0, 0};
  static constexpr double doubles[] = {1, 0, 0};
  if (!isComplex && result.elementBytes == sizeof(float))
    multiply<float>(BLAS(cblas_sgemm), BLAS(cblas_sgemv), 1.0F, 0.0F, c, a, b);
  else if (!isComplex)
    multiply<double>(BLAS(cblas_dgemm), BLAS(cblas_dgemv), 1.0, 0.0, c, a, b);
  else if (result.elementBytes == 2 * sizeof(float))
    multiply<void>(BLAS(cblas_cgemm), BLAS(cblas_cgemv), &floats[0], &floats[1],
                   c, a, b);
  else
    multiply<void>(BLAS(cblas_zgemm), BLAS(cblas_zgemv), &doubles[0],
                   &doubles[1], c, a, b);
  if (c.scratch)
    copy(result, c.view);
}
