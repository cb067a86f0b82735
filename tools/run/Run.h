#ifndef BRAID_TOOLS_RUN_RUN_H
#define BRAID_TOOLS_RUN_RUN_H

namespace mlir::braid {

/// All of `braid-run`. Returns its exit status.
int runMain(int argc, char **argv);

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_RUN_H
