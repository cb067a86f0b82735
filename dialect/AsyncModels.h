// The path that release 0.1 has for this header.

#ifndef BRAID_DIALECT_ASYNCMODELS_H
#define BRAID_DIALECT_ASYNCMODELS_H

#include "braid/dialect/models/AsyncModels.h"

#endif // BRAID_DIALECT_ASYNCMODELS_H
