#include "braid/transforms/bufferize/Options.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid;

BufferizeOptions::BufferizeOptions() {
  bufferizeFunctionBoundaries = true;
  setFunctionBoundaryTypeConversion(
      bufferization::LayoutMapOption::IdentityLayoutMap);
}

LogicalResult BufferizeOptions::createDealloc(OpBuilder &builder, Location loc,
                                              Value buffer) const {
  if (frees && deallocationFn)
    return (*deallocationFn)(builder, loc, buffer);
  if (frees && !allocationFn)
    memref::DeallocOp::create(builder, loc, buffer);
  return success();
}

LogicalResult BufferizeOptions::verify(Location loc) const {
  if (testAnalysisOnly)
    return emitError(loc, "test-analysis-only is not supported; "
                          "--braid-bufferize-prepare followed by "
                          "--braid-bufferize-in-place leaves tensors, with "
                          "each copy as an op");
  if (printConflicts)
    return emitError(loc, "print-conflicts is not supported; "
                          "--braid-bufferize-prepare followed by "
                          "--braid-bufferize-in-place=print-plan gives the "
                          "reason for each copy");
  if (bufferAlignment && !llvm::isPowerOf2_32(bufferAlignment))
    return emitError(loc, "buffer-alignment must be a power of two, but is ")
           << bufferAlignment;
  return success();
}
