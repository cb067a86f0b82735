#include "jacobi.h"

#include <math.h>
#include <stdlib.h>

int main(void) {
  const double a[] = {4, 1, 2, 5}, b[] = {6, 12};
  jacobi_solve_result0 x;
  jacobi_solve(a, 2, 2, b, 2, 100, &x);
  double error = fabs(x.data[0] - 1) + fabs(x.data[1] - 2);
  free(x.allocation);
  return !(error < 1e-12);
}
