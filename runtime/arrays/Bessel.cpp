// libm takes O(n) steps for one order n. So it gives two orders here, and the
// recurrence f(n-1) + f(n+1) = 2n/x f(n) gives the others, run in the direction
// in which it is stable.

#include "Call.h"
#include "Copy.h"

#include <climits>
#include <cmath>

using namespace mlir::braid::runtime;

namespace {

/// The result, indexed by order.
class Table {
public:
  Table(const Call &call, const BraidArray &result, int64_t first, int64_t last)
      : view(result), first(first) {
    if (std::min(first, last) < 0 || std::max(first, last) > INT_MAX)
      call.fail("the orders are " + std::to_string(first) + " to " +
                std::to_string(last) + ", but must be from 0 to " +
                std::to_string(INT_MAX));
    call.checkResult(view,
                     view.slice(0, 0, std::max<int64_t>(last - first + 1, 0)));
  }

  void set(int64_t order, double value) const {
    char *address = view.data + (order - first) * view.dims[0].stride;
    if (view.elementBytes == sizeof(float))
      store(address, static_cast<float>(value));
    else
      store(address, value);
  }

private:
  View view;
  int64_t first;
};

} // namespace

/// The highest order up to `last` at which J is far from underflow, or
/// `first - 1`. A recurrence that started above it would spread lost digits.
static int64_t findLastAccurateOrder(double x, int64_t first, int64_t last) {
  // Beyond |x| there are no zeros, and J only falls.
  auto isAccurate = [x](int64_t order) {
    return order <= std::abs(x) || std::abs(jn(order, x)) > 1e-290;
  };
  if (isAccurate(last))
    return last;
  int64_t low = first - 1, high = last;
  while (high - low > 1) {
    int64_t middle = low + (high - low) / 2;
    (isAccurate(middle) ? low : high) = middle;
  }
  return low;
}

void braidBesselJn(const BraidArray *result, double x, int64_t first,
                   int64_t last, const char *file, int32_t line) {
  Table table({"braid.bessel_jn", file, line}, *result, first, last);
  if (first > last)
    return;
  int64_t top = findLastAccurateOrder(x, first, last);
  double value = 1;
  for (int64_t order = top + 1; order <= last; ++order) {
    value = value == 0 ? 0 : jn(order, x);
    table.set(order, value);
  }
  double above = 0, twoAbove = 0;
  for (int64_t order = top; order >= first; --order) {
    value = order + 2 > top ? jn(order, x)
                            : 2.0 * (order + 1) / x * above - twoAbove;
    table.set(order, value);
    twoAbove = above;
    above = value;
  }
}

void braidBesselYn(const BraidArray *result, double x, int64_t first,
                   int64_t last, const char *file, int32_t line) {
  Table table({"braid.bessel_yn", file, line}, *result, first, last);
  double below = 0, twoBelow = 0;
  for (int64_t order = first; order <= last; ++order) {
    // After an overflow the recurrence would subtract infinities.
    double value = order < first + 2 ? yn(order, x)
                   : std::isinf(below)
                       ? below
                       : 2.0 * (order - 1) / x * below - twoBelow;
    table.set(order, value);
    twoBelow = below;
    below = value;
  }
}
