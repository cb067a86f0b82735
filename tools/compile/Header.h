#ifndef BRAID_TOOLS_COMPILE_HEADER_H
#define BRAID_TOOLS_COMPILE_HEADER_H

#include "braid/tools/compile/CInterface.h"

namespace mlir::braid {

/// Returns a header for C and C++. `notes` are lines for its opening comment.
std::string printHeader(ArrayRef<CFunction> functions,
                        ArrayRef<std::string> notes);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_HEADER_H
