// Makes a program's functions callable from other languages.

#ifndef BRAID_TOOLS_PROGRAM_EXPORTS_H
#define BRAID_TOOLS_PROGRAM_EXPORTS_H

#include "braid/tools/program/Lowering.h"
#include "braid/tools/program/Numbers.h"

#include <vector>

namespace mlir::braid {

/// An argument or a result of an exported function.
struct Parameter {
  enum class Role {
    /// An argument that the function only reads, or may write too.
    In,
    InOut,
    /// The caller's memory for a number or a tensor of static shape.
    Out,
    /// Any other tensor result. The caller frees it.
    Allocated,
    /// A memref result. Nothing says who owns it.
    View,
    /// The arena, in the caller's memory.
    Workspace,
  };

  bool isResult() const {
    return role == Role::Out || role == Role::Allocated || role == Role::View;
  }

  /// Whether the function writes its descriptor.
  bool isFilledIn() const {
    return role == Role::Allocated || role == Role::View;
  }

  Role role;
  /// As the user wrote it.
  Type type;
  NumberFormat format;
  /// Null for a number.
  MemRefType buffer;
  /// Of an argument whose layout is not row-major.
  SmallVector<int64_t> strides = {};
  /// What a workspace needs, in bytes.
  uint64_t alignment = 0;
};

struct Export {
  std::string name;
  Location loc;
  /// The arguments, the results other than tokens, and then the workspaces.
  SmallVector<Parameter> parameters;
  /// Names a function `void(void **slots)`. Each parameter has a slot, which
  /// points to a number or to a memref descriptor.
  std::string packedName;
};

/// Lowers `module` to the LLVM dialect, with a way in to each function in
/// `names`, or if that is empty, to each public one.
FailureOr<std::vector<Export>> lowerForExport(ModuleOp module,
                                              ArrayRef<std::string> names,
                                              const LoweringOptions &options);

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_EXPORTS_H
