#ifndef BRAID_TOOLS_PROGRAM_JIT_H
#define BRAID_TOOLS_PROGRAM_JIT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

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
  struct Options {
    /// The functions that `lookup` is to find.
    SmallVector<std::string> exported;
    /// One of them that is compiled for any arguments, not only for those that
    /// the program passes.
    std::string entry;
    SmallVector<std::string> libraryPaths;
    /// Definitions that come before those of any library.
    llvm::StringMap<void *> symbols;
    unsigned level = 3;
  };

  /// Compiles `module`, which is in the LLVM dialect. Reports an error and
  /// returns null on failure.
  static std::unique_ptr<Jit> create(ModuleOp module, const Options &options);
  ~Jit();

  void *lookup(StringRef name) const { return functions.lookup(name); }

  llvm::Error runConstructors();
  llvm::Error runDestructors();

private:
  explicit Jit(ModuleOp module);
  LogicalResult check(llvm::Error error);
  LogicalResult loadLibrary(StringRef path);
  void *findSymbol(StringRef name) const;
  LogicalResult resolveDeclarations(llvm::Module &code);
  LogicalResult compile(const Options &options);

  struct Library {
    std::string path;
    void *handle;
    void (*shutDown)() = nullptr;
  };

  /// Valid only during `create`.
  ModuleOp module;
  SmallVector<Library> libraries;
  llvm::StringMap<void *> librarySymbols;
  std::unique_ptr<llvm::orc::LLJIT> jit;
  llvm::StringMap<void *> functions;
  /// Whether the program has global constructors or destructors.
  bool hasLifecycle = false;
  /// The cause of a failure, of which the JIT returns only the consequence.
  std::string firstJitError;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_JIT_H
