#ifndef BRAID_OPS_TD
#define BRAID_OPS_TD

include "CallOps.td"
include "LoopOps.td"
include "TaskOps.td"

#endif // BRAID_OPS_TD
