// Calls the solver of heat.mlir, which braid_library has compiled.

#include "examples/heat.h"

#include <cinttypes>
#include <cstdio>

int main() {
  int64_t steps = 0;
  double centre = 0, heat = 0;
  heat_solve(10000, &steps, &centre, &heat);
  std::printf("%" PRId64 " steps, %.6f at the centre, %.3f in all\n", steps,
              centre, heat);
}
