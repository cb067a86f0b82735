#ifndef BRAID_TRANSFORMS_GPU_SYNCHRONIZER_H
#define BRAID_TRANSFORMS_GPU_SYNCHRONIZER_H

#include "Chains.h"
#include "braid/transforms/gpu/Passes.h"

namespace mlir::braid::gpu_detail {

/// Why the host waits.
inline constexpr llvm::StringLiteral kConflict =
    "this op may touch memory that pending gpu work uses";
inline constexpr llvm::StringLiteral kNotCarried =
    "pending gpu work is not carried past this point";

/// Whether stock `--gpu-to-llvm` makes `token` an event, which only `gpu.wait`
/// can take.
bool isEvent(Value token);

/// A place where stock `--gpu-to-llvm` would go wrong.
struct StockFault {
  Location loc;
  StringRef what;
};

/// Builds the waits and joins that order chains, each just before a given op.
class Synchronizer {
public:
  explicit Synchronizer(const GpuAsyncPassOptions &options)
      : forStock(options.lowering == GpuLowering::Stock),
        remarks(options.remarks) {}

  /// Blocks the host until `chain` is done.
  void wait(Operation *op, const Chain &chain, StringRef reason);

  /// Returns one token that follows `all` and can take more work.
  Value join(Operation *op, ArrayRef<Value> all);

  /// Leaves each chain one token, which keeps the copies of `pending` small
  /// where control flow divides.
  void joinEach(Operation *op, Chains &pending);

  /// Returns a token for each of `carried`, for `op` to pass along an edge.
  /// Waits for the pending work that fits none of them.
  SmallVector<Value> packTokens(Operation *op, Chains pending,
                                const Chains &carried);

  /// Returns `carried` with the `tokens` that arrive along an edge of
  /// `carrier`.
  Chains unpackTokens(Operation *carrier, Chains carried, ValueRange tokens);

  void noteStockFault(Operation *op, StringRef what);
  std::optional<StockFault> getFirstStockFault() const { return stockFault; }

private:
  bool forStock;
  bool remarks;
  std::optional<StockFault> stockFault;
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_SYNCHRONIZER_H
