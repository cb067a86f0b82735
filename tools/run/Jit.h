#ifndef BRAID_TOOLS_RUN_JIT_H
#define BRAID_TOOLS_RUN_JIT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

#include <chrono>
#include <memory>
#include <string>

namespace llvm {
class Module;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace mlir::braid {

/// A program compiled for the host. `mlir::ExecutionEngine` would compile a
/// wrapper for every function, and cannot say where a missing symbol is used.
class Jit {
public:
  /// Compiles `module`, which is in the LLVM dialect, with its function `start`
  /// as the one way in. `entry` is compiled for any arguments, not only those
  /// that `start` passes. Reports an error and returns null on failure.
  static std::unique_ptr<Jit> create(ModuleOp module, StringRef start,
                                     StringRef entry,
                                     ArrayRef<std::string> libraryPaths,
                                     unsigned level);
  ~Jit();

  using Seconds = std::chrono::duration<double>;

  /// Runs global constructors, then `start` and its tasks `numRuns` times, and
  /// global destructors. Returns the least time that a run took.
  FailureOr<Seconds> run(unsigned numThreads, unsigned numRuns);

private:
  explicit Jit(ModuleOp module);
  LogicalResult check(llvm::Error error);
  LogicalResult loadLibrary(StringRef path);
  void *findSymbol(StringRef name) const;
  LogicalResult resolveDeclarations(llvm::Module &code);
  LogicalResult compile(StringRef startName, StringRef entryName,
                        unsigned level);

  struct Library {
    std::string path;
    void *handle;
    void (*shutDown)() = nullptr;
  };

  ModuleOp module;
  SmallVector<Library> libraries;
  llvm::StringMap<void *> librarySymbols;
  std::unique_ptr<llvm::orc::LLJIT> jit;
  void (*start)() = nullptr;
  /// Whether the program has global constructors or destructors.
  bool hasLifecycle = false;
  /// The cause of a failure, of which the JIT returns only the consequence.
  std::string firstJitError;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_RUN_JIT_H
