include "ArrayOps.td"
include "BraidOps.td"
include "GuardOps.td"
