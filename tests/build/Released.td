// Includes each TableGen file that release 0.1 offers. None may leave this list.

include "ArrayBase.td"
include "ArrayOps.td"
include "BraidBase.td"
include "BraidOps.td"
include "BraidTaskInterfaces.td"
include "CallOps.td"
include "GuardOps.td"
include "LoopOps.td"
include "TaskOps.td"
