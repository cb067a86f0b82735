#ifndef BRAID_TRANSFORMS_RUNTIME_CALLS_RUNTIMECALLS_H
#define BRAID_TRANSFORMS_RUNTIME_CALLS_RUNTIMECALLS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringMap.h"

#include <array>
#include <climits>
#include <tuple>
#include <type_traits>
#include <variant>

/// Names the C function `name`, whose declaration must be visible. It is not
/// linked, only looked at.
#define BRAID_RUNTIME_FUNCTION(name)                                           \
  (::mlir::braid::RuntimeFunction<decltype(name)>{#name})

namespace mlir {
namespace braid {

template <typename Signature>
struct RuntimeFunction {
  StringLiteral name;
};

/// An argument that stands for two: the file (`const char *`) and the line (an
/// integer) of the call's location. They are "" and 0 if it has none.
struct FileAndLine {};

namespace detail {

/// What the calling convention needs to know of a C type.
struct CType {
  enum Kind { Void, Signed, Unsigned, Float, Pointer } kind;
  unsigned width;

  template <typename T>
  static constexpr CType get() {
    if constexpr (std::is_void_v<T>) {
      return {Void, 0};
    } else if constexpr (std::is_pointer_v<T>) {
      return {Pointer, 0};
    } else if constexpr (std::is_enum_v<T>) {
      return get<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
      return {std::is_signed_v<T> ? Signed : Unsigned,
              std::is_same_v<T, bool> ? 1 : unsigned{sizeof(T) * CHAR_BIT}};
    } else {
      static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                    "a runtime function may take and return only integers, "
                    "enums, float, double and pointers");
      return {Float, sizeof(T) * CHAR_BIT};
    }
  }
};

using RuntimeArgument =
    std::variant<Value, int64_t, double, StringRef, std::nullptr_t>;

/// Checks, while the caller is compiled, that `argument` suits `Parameter`.
template <typename Parameter, typename T>
RuntimeArgument makeArgument(const T &argument) {
  if constexpr (std::is_null_pointer_v<T>) {
    static_assert(std::is_pointer_v<Parameter>, "parameter is not a pointer");
    return nullptr;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    static_assert(std::is_integral_v<Parameter> || std::is_same_v<Parameter, T>,
                  "parameter is not an integer");
    return static_cast<int64_t>(argument);
  } else if constexpr (std::is_floating_point_v<T>) {
    static_assert(std::is_floating_point_v<Parameter>,
                  "parameter is not a float");
    return static_cast<double>(argument);
  } else if constexpr (std::is_convertible_v<T, StringRef>) {
    static_assert(std::is_same_v<Parameter, const char *>,
                  "parameter is not a string");
    return StringRef(argument);
  } else {
    return Value(T(argument));
  }
}

std::tuple<StringRef, unsigned> expand(Location loc, FileAndLine);

template <typename T>
std::tuple<const T &> expand(Location, const T &argument) {
  return {argument};
}

} // namespace detail

/// Emits `llvm.call`s of C functions, with types taken from their declarations:
///
///     RuntimeCalls runtime(symbolTable);
///     runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(logValue), "step",
///                  value, FileAndLine());
///
/// Functions and strings are added to the symbol table once each. The LLVM
/// dialect must be loaded.
class RuntimeCalls {
public:
  explicit RuntimeCalls(SymbolTable &symbols) : symbols(symbols) {}

  /// Returns the result, or null for `void`. An argument is a number, a string,
  /// `nullptr`, `FileAndLine` or an SSA value. Integer, index and float values
  /// are converted to the parameter's width; a signless one extends as the
  /// parameter's type would, and `i1` with zeros. For a pointer, a function or
  /// a value of another dialect's type gets a cast, which holds if that type is
  /// later converted to `!llvm.ptr`.
  template <typename Result, typename... Parameters, typename... Arguments>
  Value call(OpBuilder &builder, Location loc,
             RuntimeFunction<Result(Parameters...)> function,
             const Arguments &...arguments) {
    return std::apply(
        [&](const auto &...expanded) {
          constexpr bool fits = sizeof...(expanded) == sizeof...(Parameters);
          static_assert(fits,
                        "wrong number of arguments for this runtime function");
          if constexpr (fits)
            return emit(builder, loc, function.name,
                        detail::CType::get<Result>(),
                        {detail::CType::get<Parameters>()...},
                        {detail::makeArgument<Parameters>(expanded)...});
          else
            return Value();
        },
        std::tuple_cat(detail::expand(loc, arguments)...));
  }

  /// The C library declares its functions `noexcept`.
  template <typename Result, typename... Parameters, typename... Arguments>
  Value call(OpBuilder &builder, Location loc,
             RuntimeFunction<Result(Parameters...) noexcept> function,
             const Arguments &...arguments) {
    return call(builder, loc,
                RuntimeFunction<Result(Parameters...)>{function.name},
                arguments...);
  }

  /// Returns a pointer to a constant that holds `text` and a zero byte.
  Value getString(OpBuilder &builder, Location loc, StringRef text);

  /// Fails if an error was reported: a value did not suit its parameter, or the
  /// module uses a function's name for something else.
  LogicalResult getStatus() const { return status; }

private:
  Value emit(OpBuilder &builder, Location loc, StringRef name,
             detail::CType result, ArrayRef<detail::CType> parameters,
             ArrayRef<detail::RuntimeArgument> arguments);
  void declare(Location loc, StringRef name, Type type,
               ArrayRef<detail::CType> parameters);
  Value materialize(OpBuilder &builder, Location loc,
                    const detail::RuntimeArgument &argument,
                    detail::CType parameter);

  SymbolTable &symbols;
  llvm::StringMap<Type> declared;
  llvm::StringMap<StringAttr> strings;
  LogicalResult status = success();
};

} // namespace braid
} // namespace mlir

#endif // BRAID_TRANSFORMS_RUNTIME_CALLS_RUNTIMECALLS_H
