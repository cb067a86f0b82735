#ifndef BRAID_TOOLS_PROGRAM_LIBRARY_H
#define BRAID_TOOLS_PROGRAM_LIBRARY_H

#include "braid/tools/program/Exports.h"
#include "braid/tools/program/Jit.h"

namespace mlir::braid {

/// A program compiled in this process, whose errors do not end the process.
class Library {
public:
  struct Options {
    LoweringOptions lowering;
    SmallVector<std::string> entries, libraryPaths;
    /// 0 for one on each core.
    unsigned threads = 0;
    unsigned level = 3;
  };

  /// Lowers `module` in place. Reports an error and returns null on failure.
  /// The context must outlive the library.
  static std::unique_ptr<Library> create(ModuleOp module,
                                         const Options &options);
  ~Library();

  ArrayRef<Export> getExports() const { return exports; }

  /// Returns the error, if the function fails. Threads may call at once, but
  /// programs with tasks take turns.
  std::optional<std::string> call(size_t index, void **slots) const;

private:
  Library() = default;

  std::vector<Export> exports;
  std::vector<void (*)(void *)> functions;
  std::unique_ptr<Jit> jit;
  unsigned threads = 0;
  bool needsScheduler = false;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_LIBRARY_H
