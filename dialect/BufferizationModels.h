// The path that release 0.1 has for this header.

#ifndef BRAID_DIALECT_BUFFERIZATIONMODELS_H
#define BRAID_DIALECT_BUFFERIZATIONMODELS_H

#include "braid/dialect/models/BufferizationModels.h"

#endif // BRAID_DIALECT_BUFFERIZATIONMODELS_H
