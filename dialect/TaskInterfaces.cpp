#include "braid/dialect/TaskInterfaces.h"

#include "braid/dialect/TaskOpInterfaces.cpp.inc"
#include "braid/dialect/TaskTypeInterfaces.cpp.inc"
