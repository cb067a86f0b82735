// reshape, spread and transpose.

#include "Call.h"
#include "Copy.h"

using namespace mlir::braid::runtime;

namespace {

/// A position in the row-major order of a view that is not empty.
class Cursor {
public:
  explicit Cursor(const View &view) : rows(view) {}

  char *getAddress() const { return rows.starts[0] + index * getStride(); }
  int64_t getStride() const { return rows.row.strides[0]; }
  int64_t getLeftInRow() const { return rows.row.size - index; }

  /// Goes back to the start after the last element.
  void advance(int64_t count) {
    index += count;
    if (index < rows.row.size)
      return;
    index = 0;
    rows.next();
  }

private:
  Rows<1> rows;
  int64_t index = 0;
};

} // namespace

/// Appends the first `count` elements of `source`, repeated if it has fewer.
static void append(Cursor &to, const View &source, int64_t count) {
  if (count == 0)
    return;
  // As one row of stride zero, a single element is a fill.
  Cursor from(source.countElements() == 1 ? source.repeat(0, count) : source);
  withUnsigned(source.elementBytes, [&](auto element) {
    while (count > 0) {
      int64_t run = std::min({count, to.getLeftInRow(), from.getLeftInRow()});
      copyRow<decltype(element)>(to.getAddress(), to.getStride(),
                                 from.getAddress(), from.getStride(), run);
      to.advance(run);
      from.advance(run);
      count -= run;
    }
  });
}

void braidReshape(const BraidArray *result, const BraidArray *source,
                  const BraidArray *pad, const int64_t *shape,
                  const int64_t *order, const char *file, int32_t line) {
  Call call{"braid.reshape", file, line};
  View target(*result), from(*source), needed = target, to = target;
  for (int dim = 0; dim < target.rank; ++dim) {
    needed.dims[dim].size = shape[dim];
    to.dims[dim] = target.dims[order[dim]];
  }
  if (std::any_of(shape, shape + target.rank,
                  [](int64_t size) { return size < 0; }))
    call.fail("the shape " + formatShape(needed) + " has a negative size");
  call.checkResult(target, needed);

  int64_t count = to.countElements();
  int64_t taken = std::min(count, from.countElements());
  if (taken < count && (!pad || View(*pad).countElements() == 0))
    call.fail("the source of shape " + formatShape(from) +
              " is too small for the shape " + formatShape(target) + ", and " +
              (pad ? "the pad has shape " + formatShape(View(*pad))
                   : "there is no pad"));
  if (count == 0)
    return;
  if (taken == count && from.isContiguous())
    return copy(to, from.reshape(to));
  Cursor cursor(to);
  append(cursor, from, taken);
  if (pad)
    append(cursor, View(*pad), count - taken);
}

static void copyToResult(const Call &call, const View &result,
                         const View &view) {
  call.checkResult(result, view);
  copy(result, view);
}

void braidSpread(const BraidArray *result, const BraidArray *source,
                 int64_t dim, int64_t copies, const char *file, int32_t line) {
  copyToResult({"braid.spread", file, line}, View(*result),
               View(*source).repeat(dim, std::max<int64_t>(copies, 0)));
}

void braidTranspose(const BraidArray *result, const BraidArray *matrix,
                    const char *file, int32_t line) {
  copyToResult({"braid.transpose", file, line}, View(*result),
               View(*matrix).transpose());
}
