#ifndef BRAID_TOOLS_COMPILE_CINTERFACE_H
#define BRAID_TOOLS_COMPILE_CINTERFACE_H

#include "braid/tools/program/Exports.h"

namespace mlir::braid {

/// One parameter of a C function, which stands for part of a `Parameter`.
struct CParameter {
  enum class Kind {
    /// A number, by value.
    Number,
    /// The address of a number, or of a descriptor that the function fills in.
    Address,
    /// The address of an array's first element.
    Data,
    /// A dynamic size or stride of an array.
    Size,
    Stride,
  };

  Kind kind;
  std::string name;
  /// The position of the `Parameter`.
  size_t position;
  size_t dim = 0;
};

/// An exported function as C sees it.
struct CFunction {
  std::string name;
  const Export *source;
  SmallVector<CParameter> parameters;
  /// The position of the `Parameter` that is returned, if any.
  std::optional<size_t> returned;
};

/// Replaces each character that C does not allow in a name.
std::string makeIdentifier(StringRef text);

/// Returns the C type of a number, or nothing if C and C++ share none.
StringRef getCType(NumberFormat format);

/// Fails if two functions would get one name, or one a name that C reserves.
FailureOr<std::vector<CFunction>> describeForC(ArrayRef<Export> exports,
                                               StringRef prefix);

} // namespace mlir::braid

#endif // BRAID_TOOLS_COMPILE_CINTERFACE_H
