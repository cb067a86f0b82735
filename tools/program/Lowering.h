// The order of the passes, for braid-run, braid-compile and the C API.

#ifndef BRAID_TOOLS_PROGRAM_LOWERING_H
#define BRAID_TOOLS_PROGRAM_LOWERING_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

#include <optional>
#include <string>

namespace mlir::braid {

/// The most threads that a program may ask for.
inline constexpr unsigned kMaxThreads = 256;

struct LoweringOptions {
  /// Whether to run `--braid-pipeline`, and within it `--braid-optimize`.
  bool pipeline = true, optimize = true;
  bool fastMath = false;
  /// Whether large ops run on the threads of the runtime.
  bool parallel = false;
  /// 0 for the host's.
  unsigned vectorBits = 0;
  /// The planner's option of that name, if memory is to be planned.
  std::optional<std::string> arena;
  /// The chip that `gpu` kernels are compiled for, if any.
  std::optional<std::string> cuda;
  bool graphs = false;
  bool remarks = false;
};

// The three steps from a program to the LLVM dialect. Between them, a tool adds
// the code through which it enters the program.

LogicalResult lowerToBuffers(ModuleOp module, const LoweringOptions &options);

/// Plans memory and GPU work, and leaves only upstream's dialects.
LogicalResult lowerToUpstream(ModuleOp module, const LoweringOptions &options);

/// `addFirst` may add passes that see the program on buffers.
LogicalResult
lowerToLLVM(ModuleOp module,
            function_ref<void(OpPassManager &)> addFirst = nullptr);

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_LOWERING_H
