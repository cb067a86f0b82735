#ifndef BRAID_DIALECT_GUARDS_GUARDOPS_H
#define BRAID_DIALECT_GUARDS_GUARDOPS_H

#include "braid/dialect/Ops.h"

#define GET_OP_CLASSES
#include "braid/dialect/guards/GuardOps.h.inc"

#endif // BRAID_DIALECT_GUARDS_GUARDOPS_H
