#ifndef BRAID_DIALECT_TASKINTERFACES_H
#define BRAID_DIALECT_TASKINTERFACES_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"

#include "braid/dialect/TaskOpInterfaces.h.inc"
#include "braid/dialect/TaskTypeInterfaces.h.inc"

#endif // BRAID_DIALECT_TASKINTERFACES_H
