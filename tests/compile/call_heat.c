#include "libheat.h"

#include <stdio.h>

int main(void) {
  int64_t steps;
  double centre, heat;
  heat_solve(10000, &steps, &centre, &heat);
  printf("%d steps, %.6f at the centre\n", (int)steps, centre);
}
