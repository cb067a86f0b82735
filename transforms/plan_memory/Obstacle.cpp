#include "Obstacle.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::plan_memory;

StringRef Obstacle::describe() const {
  switch (kind) {
  case None:
    break;
  case Returned:
    return "it is returned to a caller that cannot lend memory for it";
  case Escapes:
    return "it goes where it cannot be followed, and is not seen to be freed "
           "on every "
           "path";
  case Unfinished:
    return "asynchronous work may use it, and has no known end";
  case FreedElsewhere:
    return "a callee or another op than memref.dealloc frees or registers it";
  case Concurrent:
    return "its region may run several times at once";
  case Carried:
    return "a loop carries it in too many values, between blocks, in a task "
           "value or in a value that may be poison";
  case Unbounded:
    return "its size has no known bound below 256 TiB";
  case Layout:
    return "its layout or its elements have no view of bytes";
  case Manual:
    return "it is marked bufferization.manual_deallocation";
  }
  llvm_unreachable("there is no obstacle");
}
