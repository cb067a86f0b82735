#ifndef BRAID_DIALECT_ARRAYS_ARRAYOPS_H
#define BRAID_DIALECT_ARRAYS_ARRAYOPS_H

#include "braid/dialect/Ops.h"

#define GET_OP_CLASSES
#include "braid/dialect/arrays/ArrayOps.h.inc"

#endif // BRAID_DIALECT_ARRAYS_ARRAYOPS_H
