#ifndef BRAID_GUARD_OPS_TD
#define BRAID_GUARD_OPS_TD

include "BraidBase.td"

#endif // BRAID_GUARD_OPS_TD
