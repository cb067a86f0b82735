#ifndef BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H
#define BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H

#include "braid/transforms/bufferize/analysis/Functions.h"

namespace mlir::braid::bufferize {

/// What to do about an allocation or a copy that is left in a loop.
struct Reporting {
  bool remarks = false;
  bool strictLoops = false;
};

/// The last stage. It turns the internal ops into `memref` ops, and reports
/// them.
LogicalResult finalize(Functions &functions, Reporting reporting);

} // namespace mlir::braid::bufferize

#endif // BRAID_TRANSFORMS_BUFFERIZE_FINALIZE_FINALIZE_H
