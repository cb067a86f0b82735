// The C interface of the array intrinsics. docs/reference/arrays.md gives their
// meanings.
//
// Each function takes its result first, which must not overlap an operand, and
// the source position last. An absent operand is null, and a scalar has rank
// zero. The caller has checked ranks, dimensions and element types. If sizes
// disagree, the function prints them and exits with status 1.

#ifndef BRAID_RUNTIME_ARRAYS_ARRAYS_H
#define BRAID_RUNTIME_ARRAYS_ARRAYS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BraidMaxRank = 15 };

struct BraidArray {
  /// The element whose indices are all zero.
  void *data;
  /// 1, 2, 4, 8 or 16. A boolean is the lowest bit of a byte.
  int64_t elementBytes;
  int64_t rank;
  /// In elements. A stride may be zero or negative.
  int64_t sizes[BraidMaxRank];
  int64_t strides[BraidMaxRank];
};

/// With `elementBytes`, tells how to compute with an element.
enum BraidElementKind { BraidBoolean, BraidInteger, BraidReal, BraidComplex };

void braidCShift(const struct BraidArray *result,
                 const struct BraidArray *array, const struct BraidArray *shift,
                 int64_t dim, const char *file, int32_t line);

void braidEOShift(const struct BraidArray *result,
                  const struct BraidArray *array,
                  const struct BraidArray *shift,
                  const struct BraidArray *boundary, int64_t dim,
                  const char *file, int32_t line);

void braidPack(const struct BraidArray *result, const struct BraidArray *array,
               const struct BraidArray *mask, const struct BraidArray *vector,
               const char *file, int32_t line);

/// Fills in all of `result`. The caller passes its `data` to `free`.
void braidPackAllocate(struct BraidArray *result,
                       const struct BraidArray *array,
                       const struct BraidArray *mask, const char *file,
                       int32_t line);

void braidUnpack(const struct BraidArray *result,
                 const struct BraidArray *vector, const struct BraidArray *mask,
                 const struct BraidArray *field, const char *file,
                 int32_t line);

/// `shape` and `order` have an entry for each dimension of the result.
void braidReshape(const struct BraidArray *result,
                  const struct BraidArray *source, const struct BraidArray *pad,
                  const int64_t *shape, const int64_t *order, const char *file,
                  int32_t line);

void braidSpread(const struct BraidArray *result,
                 const struct BraidArray *source, int64_t dim, int64_t copies,
                 const char *file, int32_t line);

void braidTranspose(const struct BraidArray *result,
                    const struct BraidArray *matrix, const char *file,
                    int32_t line);

void braidMatmul(const struct BraidArray *result, const struct BraidArray *lhs,
                 const struct BraidArray *rhs, enum BraidElementKind kind,
                 const char *file, int32_t line);

void braidMatmulTranspose(const struct BraidArray *result,
                          const struct BraidArray *lhs,
                          const struct BraidArray *rhs,
                          enum BraidElementKind kind, const char *file,
                          int32_t line);

/// The result holds `float` or `double`.
void braidBesselJn(const struct BraidArray *result, double x, int64_t first,
                   int64_t last, const char *file, int32_t line);

void braidBesselYn(const struct BraidArray *result, double x, int64_t first,
                   int64_t last, const char *file, int32_t line);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // BRAID_RUNTIME_ARRAYS_ARRAYS_H
