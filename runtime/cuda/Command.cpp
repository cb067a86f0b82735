#include "Command.h"

using namespace mlir::braid::cuda;

void Command::issue(Handle stream, void **arguments, void **extra) const {
  switch (kind) {
  case Copy:
    BRAID_CUDA(cuMemcpyAsync, to, from, count, stream);
    return;
  case Fill16:
    BRAID_CUDA(cuMemsetD16Async, to, value, count, stream);
    return;
  case Fill32:
    BRAID_CUDA(cuMemsetD32Async, to, value, count, stream);
    return;
  case Launch:
    LaunchAttribute cluster = {clusterDimension,
                               {sizes[6], sizes[7], sizes[8]}};
    LaunchConfig config = {{sizes[0], sizes[1], sizes[2]},
                           {sizes[3], sizes[4], sizes[5]},
                           value,
                           stream,
                           &cluster,
                           sizes[6] != 0};
    BRAID_CUDA(cuLaunchKernelEx, &config, kernel->function, arguments, extra);
  }
}
