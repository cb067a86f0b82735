#ifndef BRAID_ARRAY_OPS_TD
#define BRAID_ARRAY_OPS_TD

include "BraidBase.td"

#endif // BRAID_ARRAY_OPS_TD
