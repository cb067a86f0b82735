// What the generator knows of a value, and how it is spelled.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_TYPES_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_TYPES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <vector>

namespace mlir::braid::test::generator {
using std::string;
using Strings = std::vector<string>;
using Integers = std::vector<int64_t>;

/// Statements make no tensor much larger than this.
constexpr int64_t maxElements = 48;
constexpr unsigned maxRank = 4;

struct Dim {
  enum Kind {
    Static,
    /// `?` in the type, and `size` when the program runs.
    Dynamic,
    /// `?` in the type, and `size` or more when the program runs.
    Varying
  };
  int64_t size;
  Kind kind = Static;

  bool isStatic() const { return kind == Static; }
  bool operator==(const Dim &other) const {
    return size == other.size && kind == other.kind;
  }
};
using Dims = std::vector<Dim>;

/// A tensor type together with the sizes that its values have.
struct Type {
  /// Only control flow and calls take a type that is not `Plain`.
  enum Form { Plain, Unranked, Unsigned };

  Dims dims;
  /// `i64`, `i32`, `i1`, or `f32`, whose values are whole and below 32.
  string element = "i64";
  Form form = Plain;

  /// A static type.
  static Type get(const Integers &sizes, const string &element = "i64");

  unsigned rank() const { return dims.size(); }
  Integers sizes() const;
  int64_t count() const;
  bool isStatic() const;
  /// Whether no dimension is `Varying`.
  bool isExact() const;
  bool isFloat() const { return element == "f32"; }

  Type withDims(const Dims &other) const { return {other, element}; }
  Type withElement(const string &other) const { return {dims, other}; }
  Type withForm(Form other) const { return {dims, element, other}; }
  Type asStatic() const { return get(sizes(), element); }
  /// Dimension `i` of the result is dimension `positions[i]` of this.
  Type select(const Integers &positions) const;

  /// As `4x?xi64`.
  string shape() const;
  string str() const { return "tensor<" + shape() + ">"; }
  string memref() const { return "memref<" + shape() + ">"; }
  string vector() const { return "vector<" + asStatic().shape() + ">"; }

  bool operator==(const Type &other) const {
    return dims == other.dims && element == other.element && form == other.form;
  }
};
using Types = std::vector<Type>;

struct Tensor {
  string name;
  Type type;
};
using Tensors = std::vector<Tensor>;

Types typesOf(const Tensors &tensors);
/// As `%a = %x, %b = %y`.
string bindings(const Tensors &arguments, const Tensors &inits);

/// A memref all of whose elements are defined.
struct Buffer {
  string name;
  Type type;
  /// What follows the element type, as `, strided<[2]>`.
  string layout = "";
  bool isWritable = true;
  /// False once a `restrict` op has promised to be its only `to_tensor`.
  bool maySnapshot = true;
  /// Whether it is a `memref.alloc` that the program never frees, and so may be
  /// passed on and returned.
  bool mayEscape = false;

  string typeStr() const { return "memref<" + type.shape() + layout + ">"; }
};

/// The place of a slice. Each entry is a literal or the name of a value.
struct Slice {
  Strings offsets, sizes, strides;
  /// May lack some unit dimensions.
  Type type;
  /// `type` with all of its dimensions.
  Type extent;
};

inline bool isLiteral(const string &entry) { return entry[0] != '%'; }

/// 0, 1, ... `count - 1`.
Integers iota(unsigned count);
/// As `affine_map<(d0, d1) -> (d1)>`, from expressions or from positions.
string affineMap(unsigned rank, const Strings &results);
string affineMap(unsigned rank, const Integers &positions);

void print(llvm::raw_ostream &os, const Type &type, llvm::StringRef style);
void print(llvm::raw_ostream &os, const Tensor &tensor, llvm::StringRef style);
void print(llvm::raw_ostream &os, const Buffer &buffer, llvm::StringRef style);
void print(llvm::raw_ostream &os, const Slice &slice, llvm::StringRef style);

template <typename T>
struct Printer {
  static void format(const T &item, llvm::raw_ostream &os,
                     llvm::StringRef style) {
    print(os, item, style);
  }
};
template <typename T>
struct ListPrinter {
  static void format(const std::vector<T> &items, llvm::raw_ostream &os,
                     llvm::StringRef style) {
    llvm::ListSeparator comma;
    for (const T &item : items)
      llvm::format_provider<T>::format(item, os << comma, style);
  }
};

/// `formatv`, where `{{` is a brace. A vector is a list with commas, and a
/// `Slice` is `[...] [...] [...]`. For a `Tensor` or a `Buffer`, `{0}` is its
/// name, `{0:t}` its type, and `{0:d}` both, as in a list of arguments.
template <typename... Args>
string format(const char *pattern, const Args &...args) {
  return llvm::formatv(false, pattern, args...).str();
}

} // namespace mlir::braid::test::generator

#define BRAID_FORMAT(TYPE, PRINTER)                                            \
  template <>                                                                  \
  struct llvm::format_provider<mlir::braid::test::generator::TYPE>             \
      : mlir::braid::test::generator::PRINTER {}
BRAID_FORMAT(Type, Printer<mlir::braid::test::generator::Type>);
BRAID_FORMAT(Tensor, Printer<mlir::braid::test::generator::Tensor>);
BRAID_FORMAT(Buffer, Printer<mlir::braid::test::generator::Buffer>);
BRAID_FORMAT(Slice, Printer<mlir::braid::test::generator::Slice>);
BRAID_FORMAT(Types, ListPrinter<mlir::braid::test::generator::Type>);
BRAID_FORMAT(Tensors, ListPrinter<mlir::braid::test::generator::Tensor>);
BRAID_FORMAT(Strings, ListPrinter<std::string>);
BRAID_FORMAT(Integers, ListPrinter<int64_t>);
#undef BRAID_FORMAT

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_TYPES_H
